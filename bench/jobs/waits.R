# The longest waits, which no peer would finish. They take about ten minutes, so `run.R` times them
# only when asked for this area.

list(
  for_each(
    data.frame(n = c(1e5, 500), p = c(30, 2000)),
    job("default dep_scan, {n} x {p}", data <- unrelated_table(n, p), dep_scan(data))
  ),
  job(
    "default dag_test, a chain of 1,000 nodes, 500 rows",
    {
      dag <- as_dag(paste0("x", 1:1000, collapse = " -> "))
      data <- dag_simulate(dag, 500)
    },
    dag_test(dag, data)
  ),
  job(
    "dep_test given three curved confounders, 2,000,000 rows",
    {
      z <- matrix(rnorm(6e6), ncol = 3)
      x <- sin(2 * z[, 1]) + z[, 2]^2 + tanh(2 * z[, 3]) + rnorm(2e6)
      y <- z[, 1]^2 + cos(2 * z[, 2]) + abs(z[, 3]) + rnorm(2e6)
    },
    dep_test(x, y, z)
  )
)
