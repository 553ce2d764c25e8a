test_that("the matrix of draws has every pair or node of each resample that worked", {
  data <- cbind(swiss[1:4], rare = c(1, 1, numeric(45)))
  boot <- suppressWarnings(seeded_bootstrap(ggm_select(data), 40))
  graphs <- dense_draws(boot)
  expect_lt(length(graphs), 40)
  of_each <- function(statistic) unname(t(sapply(graphs, statistic)))
  expect_equal(unname(as.matrix(boot)), of_each(function(pcor) pcor[lower.tri(pcor)]))
  expect_identical(colnames(as.matrix(boot)), tidy(boot)$term)
  expect_equal(unname(as.matrix(boot, "strength")), of_each(function(pcor) rowSums(abs(pcor))))
  groups <- c(1, 1, 2, 2, 2)
  expect_equal(
    unname(as.matrix(boot, "bridge_influence", groups = groups)),
    of_each(function(pcor) rowSums(pcor * outer(groups, groups, "!=")))
  )
})
