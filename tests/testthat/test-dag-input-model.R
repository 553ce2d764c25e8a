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
  expect_setequal(
    edges_of(dag), c("f -> a", "f -> b", "x -> y", "f -> y", "z -> y", "b <-> a", "z <-> x")
  )
  expect_setequal(dag$nodes, c("f", "a", "b", "x", "y", "z", "q"))
  expect_equal(dag$nodes[dag$latent], "f")
  expect_equal(dag$beta[!is.na(dag$beta)], 0.5)
  expect_error(as_dag("y ~ x +* z"), "lavaan", class = "condep_error_syntax")
  expect_error(as_dag("level: 1\ny ~ x\nlevel: 2\ny ~ z"), "levels")
})

test_that("the settings of a term are no causes", {
  causes <- function(formula) setdiff(as_dag(formula)$nodes, "y")
  expect_equal(causes(y ~ s(x, k = knots)), "x")
  expect_equal(causes(y ~ poly(x, degree) + splines::ns(z, df) + cut(w, breaks)), c("x", "z", "w"))
  expect_equal(causes(y ~ te(x, z, by = g, bs = basis)), c("x", "z", "g"))
  expect_equal(causes(y ~ poly(x, z, degree = d) + factor(g, levels = known)), c("x", "z", "g"))
  expect_equal(causes(y ~ I(a | b) + I(c - d) + ifelse(e, yes = f, no = g)), letters[1:7])
  expect_equal(causes(table$y ~ table$x), "x")
  expect_equal(edges_of(Surv(time = t, event = died) ~ x), c("x -> t", "x -> died"))
})

test_that("a random term is named", {
  expect_error(as_dag(y ~ x + (1 | site)), "1 | site", fixed = TRUE, class = "condep_error_syntax")
  for (formula in c(y ~ (x || site), y ~ x + Error(site))) expect_error(as_dag(formula), "random")
})

test_that("a very long formula needs no deep stack", {
  for (operator in c("+", ":")) {
    formula <- str2lang(paste("y ~", paste0("x", 1:50000, collapse = operator)))
    class(formula) <- "formula"
    expect_length(as_dag(formula)$from, 50000)
  }
})

test_that("lavaan syntax has the covariances that sem() adds", {
  skip_if_not_installed("lavaan")
  hidden <- function(model) grep("<->", edges_of(model), value = TRUE)
  expect_equal(hidden("m ~ x1 + x2; y ~ m"), "x2 <-> x1")
  expect_equal(hidden("f =~ a + b; g =~ c + d"), "g <-> f")
  expect_equal(hidden("y1 + y2 ~ x"), "y2 <-> y1")
  expect_equal(hidden("y ~ x1 + x2; x1 ~~ 0*x2"), character())
  expect_equal(hidden("y1 + y2 ~ x; y1 ~~ r*y2; r == 0"), character())
  expect_equal(hidden("m ~ x; y ~ m + w + m:w"), "w <-> x")
  expect_equal(unclass(dag_adjust("y ~ x + z", "x", "y"))[[1]], "z")
  groups <- as_dag("y ~ c(a, b)*x + c(0, 2)*z + c(0, 0)*v + c(3, 3)*w")
  expect_equal(groups$beta[1:3], c(NA, NA, 3))
  expect_false("v -> y" %in% edges_of(groups))
})

test_that("the models of lavaan's tutorial keep their fit through a DAG", {
  skip_if_not_installed("lavaan")
  models <- list(
    list(
      "visual =~ x1 + x2 + x3; textual =~ x4 + x5 + x6; speed =~ x7 + x8 + x9",
      lavaan::HolzingerSwineford1939
    ),
    list(
      "v =~ x1 + x2 + x3; t =~ x4 + x5 + x6; s =~ x7 + x8 + x9; g =~ v + t + s; s ~ ageyr + sex",
      lavaan::HolzingerSwineford1939
    ),
    list(
      "ind60 =~ x1 + x2 + x3; dem60 =~ y1 + y2 + y3 + y4; dem65 =~ y5 + y6 + y7 + y8
       dem60 ~ ind60; dem65 ~ ind60 + dem60; y1 ~~ y5; y2 ~~ y4 + y6; y3 ~~ y7; y4 + y6 ~~ y8",
      lavaan::PoliticalDemocracy
    ),
    list(
      "i =~ 1*t1 + 1*t2 + 1*t3 + 1*t4; s =~ 0*t1 + 1*t2 + 2*t3 + 3*t4; i + s ~ x1 + x2
       t1 ~ c1; t2 ~ c2",
      lavaan::Demo.growth
    ),
    list("y5 ~ c*x1 + b*y1; y1 ~ a*x1; y6 ~ y1; ab := a*b", lavaan::PoliticalDemocracy)
  )
  for (model in models) {
    fit <- function(text) {
      lavaan::lavInspect(lavaan::sem(text, model[[2]], se = "none"), "test")[[1]][c("stat", "df")]
    }
    expect_equal(fit(dag_format(model[[1]], "lavaan")), fit(model[[1]]), tolerance = 1e-4)
  }
})

test_that("in a list of formulas each keeps its own terms, and an error its position", {
  dag <- as_dag(list(b ~ 1, c + d ~ (a + 2 * b) - 1, ~e, e ~ ~a + log(d), f ~ b:c))
  expect_equal(dag$nodes, c("b", "a", "c", "d", "e", "f"))
  expect_equal(
    edges_of(dag),
    c("a -> c", "b -> c", "a -> d", "b -> d", "a <-> e", "d <-> e", "b -> f", "c -> f")
  )
  expect_equal(dag$beta, c(NA, 2, NA, 2, NA, NA, NA, NA))
  for (bad in list(y ~ x - z, y ~ ., ~ a:b, y ~ (1 | site))) {
    expect_error(as_dag(list(b ~ a, bad, c ~ b)), "formula 2", class = "condep_error_syntax")
  }
})
