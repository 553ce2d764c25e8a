test_that("the covariance is that of the path coefficients", {
  withr::local_seed(1)
  dag <- as_dag("c <- b [beta=-1]; b <- a [beta=0.5]; a <-> c [beta=-0.4]; u -> b [beta=2]; u [l]")
  data <- dag_simulate(dag, 50000)
  expect_named(data, c("c", "b", "a"))
  beta <- matrix(0, 4, 4)
  beta[cbind(c(2, 3, 4), c(1, 2, 2))] <- c(-1, 0.5, 2)
  noise <- diag(c(1.4, 1, 1.4, 1))
  noise[1, 3] <- noise[3, 1] <- -0.4
  effects <- solve(diag(4) - beta)
  expect_equal(unname(cov(data)), (t(effects) %*% noise %*% effects)[1:3, 1:3], tolerance = 0.02)
})

test_that("the seed decides the data, whatever the threads, and names are kept", {
  dag <- as_dag('"Q 1" -> a-b -> 3')
  data <- withr::with_seed(1, dag_simulate(dag, 40000, threads = 1))
  expect_identical(withr::with_seed(1, dag_simulate(dag, 40000, threads = 2)), data)
  expect_named(data, c("Q 1", "a-b", "3"))
  expect_equal(coef(lm(data[[2]] ~ data[[1]]))[[2]], attr(data, "beta")[1], tolerance = 0.03)
  expect_error(dag_simulate(dag, 0), class = "condep_error_argument")
  expect_error(dag_simulate(dag, 1e9), class = "condep_error_limit")
})

test_that("lack of memory is a classed error, and what was allocated is freed", {
  used <- function() gc()["Vcells", 2L]
  # R takes no limit below the size that its heap has now.
  limit <- gc()["Vcells", 4L] + 50
  before <- used()
  withr::defer(mem.maxVSize(old))
  old <- mem.maxVSize()
  mem.maxVSize(limit)
  for (rows in c(1e6, 5e4)) {
    chain <- paste(seq_len(1.5 * limit * 2^20 / 8 / rows), collapse = " -> ")
    expect_error(dag_simulate(chain, rows), class = "condep_error_memory")
    expect_lt(used(), before + 20)
  }
})
