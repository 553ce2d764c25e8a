test_that("the separator is the minimal one nearest to the later node", {
  implied <- dag_implied("d <- c <- b <- a; e -> d")
  expect_setequal(
    paste(implied$x, implied$y, vapply(implied$given, toString, "")),
    c("a c b", "a d c", "b d c", "a e ", "b e ", "c e ")
  )
})

test_that("a large network has a minimal separator for each pair without an edge", {
  dag <- as_dag(read.csv(shared_file("data", "networks", "andes.csv")))
  implied <- dag_implied(dag, threads = 2)
  expect_identical(implied, dag_implied(dag, threads = 1))
  expect_equal(nrow(implied), choose(length(dag$nodes), 2) - length(dag$from))
  expect_true(all(d_separated_each(dag, implied$x, implied$y, implied$given)))
  some <- implied[lengths(implied$given) > 0, ]
  expect_false(any(d_separated_each(dag, some$x, some$y, lapply(some$given, `[`, -1))))
})

test_that("too many pairs are refused", {
  expect_error(dag_implied(paste(1:6000, collapse = "->")), class = "condep_error_limit")
})

test_that("independences print", {
  expect_snapshot({
    dag_implied("Z -> W <- X -> Y")
    dag_implied("a -> b")
  })
})
