test_that("a formula's causes are the variables on its right", {
  expect_equal(edges_of(y ~ x * z + log(`Q 1`) - 1), c("x -> y", "z -> y", "Q 1 -> y"))
  expect_equal(edges_of(list(a + b ~ u, a ~ ~b)), c("u -> a", "u -> b", "b <-> a"))
  expect_equal(as_dag(y ~ 0.5 * x + -2 * z + w)$beta, c(0.5, -2, NA))
  expect_equal(as_dag(~ a + b)$nodes, c("a", "b"))
  expect_length(as_dag(reformulate(paste0("x", 1:3000), "y"))$from, 3000)
})

test_that("a formula that does not list its causes is refused", {
  for (formula in c(y ~ ., y ~ x - z, ~ a:b, y ~ x ~ z, y ~ x | g)) {
    expect_error(as_dag(formula), class = "condep_error_syntax")
  }
})

test_that("lavaan syntax gives edges, latent nodes and fixed coefficients", {
  skip_if_not_installed("lavaan")
  dag <- as_dag(c(
    "# x -> y, and a factor", "f =~ a + 0.5*b", "y ~ b1*x + f + x:z + 1", "a ~~ b + 0*y",
    "q ~~ q", "twice := 2*b1"
  ))
  expect_setequal(edges_of(dag), c("f -> a", "f -> b", "x -> y", "f -> y", "z -> y", "b <-> a", "z <-> x"))
  expect_setequal(dag$nodes, c("f", "a", "b", "x", "y", "z", "q"))
  expect_equal(dag$nodes[dag$latent], "f")
  expect_equal(dag$beta[!is.na(dag$beta)], 0.5)
  expect_error(as_dag("y ~ x +* z"), "lavaan", class = "condep_error_syntax")
  expect_error(as_dag("level: 1\ny ~ x\nlevel: 2\ny ~ z"), "levels")
})
