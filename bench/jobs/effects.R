# The flexible model of dag_effects(), with five confounders. The linear one is in dag.R.

confounded <- as_dag("{z1 z2 z3 z4 z5} -> {x y}; x -> y", exposure = "x", outcome = "y")

confounded_rows <- function(n, exposure, shape = "curved") {
  z <- matrix(rnorm(5 * n), n, dimnames = list(NULL, paste0("z", 1:5)))
  index <- rowSums(z) / 2
  x <- if (exposure == "numeric") index + rnorm(n) else rbinom(n, 1, plogis(index))
  curves <- if (shape == "curved") z[, 1]^2 + sin(2 * z[, 2]) else 0
  data.frame(z, x, y = x + index + curves + rnorm(n))
}

exposures <- c("numeric", "two-level")

list(
  for_each(expand.grid(exposure = exposures, shape = c("straight", "curved")), job(
    "dag_effects of 1,000,000 rows, {exposure} x, {shape}",
    setup = data <- confounded_rows(1e6, exposure, shape),
    ours = dag_effects(confounded, data), peers = alist("lm()" = lm(y ~ ., data)), target = 0.1
  )),
  for_each(data.frame(exposure = exposures), job(
    "headline: dag_effects of 5,000 rows, {exposure} x",
    setup = data <- confounded_rows(5000, exposure),
    ours = dag_effects(confounded, data),
    peers = alist(
      "mgcv::gam" = mgcv::gam(y ~ x + s(z1) + s(z2) + s(z3) + s(z4) + s(z5), data = data)
    ),
    agree = abs(ours$estimate[1] - coef(peer)[["x"]]) < ours$std_error[1], target = 10
  )),
  for_each(data.frame(role = c("weights", "cluster")), job(
    "dag_effects of 100,000 rows with {role}",
    setup = {
      data <- cbind(
        confounded_rows(1e5, "numeric"), weights = rexp(1e5), cluster = sample(200, 1e5, TRUE)
      )
      declared <- do.call(dep_data, c(list(data), stats::setNames(list(role), role)))
    },
    ours = dag_effects(confounded, declared),
    peers = alist("without the role" = dag_effects(confounded, data)), target = 0.5
  ))
)
