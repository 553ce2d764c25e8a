test_that("stability follows its definition on dense draws", {
  withr::local_seed(1)
  boot <- ggm_bootstrap(ggm_select(awkward_samples(8, 300)$ordinary), 200, "case_drop")
  summary <- summary(boot)
  dropped <- 1 - round(300 * seq(0.95, 0.25, length.out = 10)) / 300
  statistics <- list(
    pcor = function(x) x[upper.tri(x)], strength = function(x) rowSums(abs(x)),
    expected_influence = rowSums
  )
  for (name in names(statistics)) {
    statistic <- statistics[[name]]
    in_fit <- statistic(partial_cor(boot$fit) - diag(8))
    cors <- matrix(sapply(dense_draws(boot), function(draw) cor(statistic(draw), in_fit)), 10)
    curve <- summary$case_drop[summary$case_drop$statistic == name, ]
    expect_equal(curve$dropped, dropped)
    expect_equal(curve$mean, rowMeans(cors))
    expect_equal(curve$conf_low, apply(cors, 1, quantile, 0.025))
    expect_equal(
      summary$stability$coefficient[summary$stability$statistic == name],
      max(0, dropped[rowMeans(cors > 0.7) >= 0.95])
    )
  }
})

test_that("subsets are drawn without replacement, at their stated sizes", {
  withr::local_seed(2)
  boot <- ggm_bootstrap(ggm_fit(noise(1000, 2)), 4000, "case_drop")
  spread <- apply(matrix(boot$draws$pcor, 10), 1, sd)
  expect_within(spread / sqrt(1 / boot$kept_rows - 1 / 1000), rep(1, 10), 0.2)
})

test_that("plenty of rows are stable, failed subsets are not, and nothing has no stability", {
  withr::local_seed(3)
  coefficients <- function(fit) summary(ggm_bootstrap(fit, 50, "case_drop"))$stability$coefficient
  expect_equal(coefficients(ggm_select(chain_data(4000, 6))), rep(0.75, 3))
  expect_warning(scarce <- coefficients(ggm_fit(rnorm(20) + 0.1 * noise(20, 12))), "singular")
  expect_lte(max(scarce), 0.35)
  expect_identical(coefficients(ggm_fit(trees, ~1)), rep(NA_real_, 3))
})
