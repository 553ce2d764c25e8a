test_that("the coefficients are the partial correlations of the edges", {
  fit <- ggm_select(swiss)
  pcor <- -cov2cor(solve(fitted(fit)))
  expect_length(coef(fit), nrow(fit$edges))
  expect_equal(coef(fit)[["Fertility -- Examination"]], pcor["Fertility", "Examination"])
  expect_identical(coef(seeded_bootstrap(fit, 5)), coef(fit))
})

test_that("the intervals of a complete graph are Fisher's", {
  interval <- confint(ggm_fit(cars), level = 0.9)
  expect_identical(dimnames(interval), list("speed -- dist", c("5 %", "95 %")))
  expect_equal(c(interval), c(cor.test(cars$speed, cars$dist, conf.level = 0.9)$conf.int))

  terms <- tidy(ggm_fit(attitude), conf.int = TRUE)
  expect_equal(terms$conf.high, tanh(atanh(terms$estimate) + qnorm(0.975) / sqrt(30 - 5 - 3)))
  expect_named(tidy(ggm_fit(attitude)), c("term", "from", "to", "estimate"))
})

test_that("those of a sparse graph cover the truth", {
  withr::local_seed(1)
  ring <- ~ V1:V2 + V2:V3 + V3:V4 + V4:V5 + V5:V1
  truth <- ggm_fit(chain_data(100, 5, 0.4), ring)
  covered <- replicate(200, {
    interval <- confint(suppressMessages(ggm_fit(simulate(truth, 60), ring)))
    interval[, 1] < coef(truth) & coef(truth) < interval[, 2]
  })
  expect_within(mean(covered), 0.97, 0.025)
})

test_that("a bootstrap takes the arguments of broom and stats", {
  boot <- seeded_bootstrap(ggm_select(swiss), 50)
  draws <- vapply(dense_draws(boot), function(pcor) pcor["Fertility", "Examination"], 0)
  expected <- unname(quantile(draws, c(0.05, 0.95)))
  expect_equal(c(confint(boot, "Fertility -- Examination", 0.9)), expected)
  terms <- tidy(boot, conf.int = TRUE, conf.level = 0.9)
  expect_equal(terms$conf.low[terms$term == "Fertility -- Examination"], expected[1])
  expect_identical(tidy(boot, conf_level = 0.9), terms)
  expect_named(tidy(boot, conf.int = FALSE), c("term", "from", "to", "estimate", "inclusion"))
  expect_identical(rownames(confint(boot, 2:1)), names(coef(boot))[2:1])
  expect_equal(glance(boot)$mean.edges, sum(terms$inclusion))
  expect_error(confint(boot, c("a -- b", "c")), "a -- b", class = "condep_error_no_edge")
})

test_that("a graph without edges has no coefficients", {
  empty <- ggm_fit(attitude, ~1)
  expect_length(coef(empty), 0)
  expect_identical(dim(confint(empty)), c(0L, 2L))
  expect_identical(dim(confint(seeded_bootstrap(empty, 5))), c(0L, 2L))
})
