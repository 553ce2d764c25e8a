effect_row <- function(effects, type) {
  unlist(effects[effects$type == type, c("estimate", "std_error", "conf_low", "conf_high")])
}

test_that("effects and their intervals are lavaan's", {
  skip_if_not_installed("lavaan")
  withr::local_seed(1)
  dag <- as_dag("z -> {x y}; x -> {m k y}; m -> {k y}; k -> y; w -> m")
  data <- dag_simulate(dag, 300)
  model <- "x ~ z; m ~ a*x + w; k ~ b*x + c*m; y ~ d*x + e*m + f*k + z
            total := d + a*e + b*f + a*c*f; direct := d; indirect := a*e + b*f + a*c*f
            long := a*c*f"
  peer <- lavaan::parameterEstimates(lavaan::sem(model, data, information = "observed"))
  peer <- peer[peer$op == ":=", c("est", "se", "ci.lower", "ci.upper")]
  effects <- dag_effects(dag, data, "x", "y", model = "linear")
  expect_equal(effects$path[c(5, 8)], c("x -> y", "x -> m -> k -> y"))
  expect_equal(
    as.matrix(effects[c(2:4, 8), 3:6]), as.matrix(peer), tolerance = 1e-5, ignore_attr = TRUE
  )
})

test_that("the adjusted effect is that of lm(), and names its set", {
  effects <- dag_effects(
    "cyl -> {wt mpg}; wt -> hp -> mpg", mtcars, "wt", "mpg", conf_level = 0.9, model = "linear"
  )
  peer <- lm(mpg ~ wt + cyl, mtcars)
  expected <- c(coef(summary(peer))["wt", 1:2], confint(peer, "wt", 0.9))
  expect_equal(effect_row(effects, "adjusted"), expected, ignore_attr = TRUE)
  expect_equal(effects$path[1], "adjusted for cyl")
  expect_equal(effect_row(effects, "direct"), rep(0, 4), ignore_attr = TRUE)
  expect_equal(effects$p_value[1], coef(summary(peer))["wt", 4])
  expect_equal(coef(effects)[["crude"]], coef(lm(mpg ~ wt, mtcars))[[2]])
})

test_that("the total covers 2^40 paths however few are listed", {
  withr::local_seed(1)
  dag <- as_dag(paste(ladder_text(40), "[beta=0.7]"))
  data <- dag_simulate(dag, 2000)
  effects <- dag_effects(dag, data, "n0", "n40")
  expect_false(attr(effects, "complete"))
  expect_equal(coef(effects)[1:4], coef(dag_effects(dag, data, "n0", "n40", max_paths = 0))[1:4])
  expect_lt(abs(effects$estimate[2] - 0.98^40), 3 * effects$std_error[2])
})

test_that("an effect that confounding hides has no number", {
  withr::local_seed(1)
  known <- function(text) {
    dag <- as_dag(text)
    effects <- dag_effects(dag, dag_simulate(dag, 50), "x", "y")
    expect_equal(is.na(effects$estimate), is.na(effects$conf_low))
    effects$type[1:4][!is.na(effects$estimate[1:4])]
  }
  expect_equal(known("x -> y; u -> {x y}; u [latent]"), "indirect")
  expect_equal(known("x -> m -> y; x <-> y"), c("total", "direct", "indirect"))
  expect_equal(known("x -> m -> y; x -> y; m <-> y"), c("adjusted", "total"))
  expect_equal(known("x -> u -> y; u [latent]"), c("adjusted", "total", "direct", "indirect"))
  expect_equal(known("x -> y -> s; s [selected]"), "indirect")
})

test_that("with hidden confounding, intervals still cover the truth", {
  withr::local_seed(1)
  dag <- as_dag(c(
    "x -> m [beta=0.8]; m -> k [beta=0.5]; k -> y [beta=1]; m -> y [beta=-0.2]",
    "x <-> y [beta=1]; u -> {c k} [beta=1]; c -> m [beta=1]; u [latent]"
  ))
  scores <- replicate(500, {
    total <- effect_row(dag_effects(dag, dag_simulate(dag, 400), "x", "y"), "total")
    (total[["estimate"]] - 0.8 * 0.3) / total[["std_error"]]
  })
  expect_lt(abs(mean(scores)), 0.15)
  expect_equal(sd(scores), 1, tolerance = 0.1)
})

test_that("a change of units only rescales the effects", {
  dag <- as_dag("cyl -> {wt mpg}; wt -> {hp mpg}; hp -> mpg")
  scaled <- transform(mtcars, wt = wt * 1e9, hp = hp * 1e-9, cyl = cyl + 1e9)
  expect_equal(
    dag_effects(dag, scaled, "wt", "mpg")[3:6] * 1e9,
    dag_effects(dag, mtcars, "wt", "mpg")[3:6] * 1,
    tolerance = 1e-6
  )
})

test_that("the order of rows, columns and edges does not matter", {
  withr::local_seed(1)
  edges <- edge_table(as_dag("gear -> {wt mpg}; wt -> {heavy hp mpg}; {hp heavy} -> mpg"))
  data <- transform(mtcars, gear = paste("g", gear), heavy = ifelse(disp > 200, "yes", "no"))
  effects <- function(edges, data) {
    found <- coef(dag_effects(edges, data, "wt", "mpg"))
    found[sort(names(found))]
  }
  for (trial in 1:5) {
    expect_equal(
      effects(edges[sample(nrow(edges)), ], data[sample(32), sample(ncol(data))]),
      effects(edges, data)
    )
  }
})

test_that("tidy(), coef() and confint() take the usual arguments", {
  effects <- dag_effects("cyl -> {wt mpg}; wt -> hp -> mpg", mtcars, "wt", "mpg", model = "linear")
  peer <- lm(mpg ~ wt + cyl, mtcars)
  expect_equal(coef(effects)[["adjusted"]], coef(peer)[["wt"]])
  expect_equal(unname(confint(effects)), cbind(effects$conf_low, effects$conf_high))
  expect_equal(confint(effects, 1, 0.9), `rownames<-`(confint(peer, "wt", 0.9), "adjusted"))
  tidied <- tidy(effects, conf.int = TRUE, conf.level = 0.9)
  expect_equal(tidied$conf.low[1], confint(peer, "wt", 0.9)[[1]])
  expect_equal(tidied$conf.high[2], effects$estimate[2] + qnorm(0.95) * effects$std_error[2])
  expect_named(
    tidy(effects, conf.int = FALSE),
    c("term", "type", "estimate", "std.error", "p.value", "contrast", "n")
  )
  expect_error(tidy(effects, conf.level = 90), "conf.level", class = "condep_error_argument")
  expect_error(confint(effects, "totl"), "total", class = "condep_error_unknown_name")
})

test_that("effects print", {
  expect_snapshot({
    dag_effects("cyl -> {wt mpg}; wt -> {hp mpg}; hp -> mpg", mtcars, "wt", "mpg")
    dag_effects("wt -> hp -> mpg; wt -> mpg; wt <-> mpg", mtcars, "wt", "mpg")
    dag_effects("wt <- cyl -> mpg", mtcars, "wt", "mpg")
    dag_effects("wt -> mpg", mtcars, "mpg", "wt")
    dag_effects("Gender -> Dept -> Admit; Gender -> Admit", UCBAdmissions, "Gender", "Admit")
    dag_effects("{Sex Age} -> {Class Survived}; Class -> Survived", Titanic, "Class", "Survived")
    dag_effects("supp -> len <- dose", ToothGrowth, "supp", "len", by = "dose")
    dag_effects("cyl -> wt -> mpg; wt <-> mpg", mtcars, "wt", "mpg")
  })
})
