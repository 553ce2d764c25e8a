# What declaring a role costs: at most twice the time of the same call without it, lags aside. The
# rows with the role "none" show the memory to compare with.

with_role <- function(rows, role) {
  id <- (seq_len(nrow(rows)) - 1) %/% 50
  switch(role,
    none = rows,
    cluster = dep_data(cbind(rows, id), cluster = "id"),
    weights = dep_data(cbind(rows, w = stats::rexp(nrow(rows))), weights = "w"),
    time = dep_data(rows, time = TRUE),
    panel = dep_data(cbind(rows, id), cluster = "id", time = TRUE)
  )
}

# The rows with what a test in time order is also given.
written_out <- function(rows, role) {
  if (!role %in% c("time", "panel")) {
    return(rows)
  }
  lagged <- cbind(rows, earlier = rows[c(nrow(rows), seq_len(nrow(rows) - 1)), ])
  if (role == "panel") cbind(lagged, id = factor((seq_len(nrow(rows)) - 1) %/% 50)) else lagged
}

roles <- data.frame(role = c("none", "cluster", "weights", "time", "panel"))

list(
  for_each(
    roles,
    for_each(
      data.frame(method = c("linear", "auto", "auto"), p = c(3, 2, 3), n = c(1e6, 2e5, 1e5)),
      job(
        "{method} dep_test of {p} columns, n = {n}, role: {role}",
        {
          rows <- unrelated_table(n, p)
          data <- with_role(rows, role)
          plain <- written_out(rows, role)
        },
        dep_test("x1", "x2", names(rows)[-(1:2)], data, method),
        alist(`no role, but the lags` = dep_test("x1", "x2", names(plain)[-(1:2)], plain, method)),
        target = 0.5
      )
    ),
    job(
      "scan with correlations, 5,000 x 30, role: {role}",
      data <- with_role(rows <- unrelated_table(5000, 30), role),
      dep_scan(data, measures = c("pearson", "spearman")),
      alist(`no role` = dep_scan(rows, measures = c("pearson", "spearman"))), target = 0.5
    ),
    job(
      "default scan, 2,000 x 12, role: {role}",
      data <- with_role(rows <- unrelated_table(2000, 12), role), dep_scan(data),
      alist(`no role` = dep_scan(rows)), target = 0.5
    )
  )
)
