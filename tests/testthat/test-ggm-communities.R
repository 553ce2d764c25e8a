# Three factors of four items each, and a column of noise.
factor_rows <- function() {
  withr::local_seed(1)
  factors <- rnorm(800) + matrix(rnorm(2400), 800)
  items <- cbind(factors[, rep(1:3, each = 4)] + rnorm(800 * 12), rnorm(800))
  stats::setNames(data.frame(items), letters[1:13])
}

test_that("communities are the factors, whatever the signs and the order of the columns", {
  data <- factor_rows()
  found <- ggm_communities(ggm_select(data))
  expect_identical(found$community, factor(c(rep(1:3, each = 4), NA)))
  turned <- ggm_communities(ggm_select(rev(transform(data, a = -a, f = -f))))
  expect_identical(rev(turned$community), found$community)
  expect_true(all(is.na(ggm_communities(ggm_fit(data, ~1))$community)))
  expect_refused(ggm_communities(data), "argument")
  expect_tidy_plot(plot(ggm_select(data), groups = found))
})

test_that("strong edges decide the communities of a complete graph", {
  found <- ggm_communities(ggm_fit(factor_rows()[1:12]))
  expect_identical(found$community, factor(rep(1:3, each = 4)))
})

test_that("communities neither use nor touch the random numbers", {
  fit <- ggm_fit(mtcars)
  withr::local_preserve_seed()
  kind <- RNGkind("L'Ecuyer-CMRG")[1]
  withr::defer(RNGkind(kind))
  seed <- .Random.seed
  found <- ggm_communities(fit)
  expect_identical(.Random.seed, seed)
  rm(".Random.seed", envir = globalenv())
  expect_identical(ggm_communities(fit), found)
  expect_false(exists(".Random.seed", globalenv()))
  expect_identical(RNGkind()[1], "L'Ecuyer-CMRG")
})

test_that("bridges are those of networktools", {
  skip_if_not_installed("networktools")
  fit <- ggm_select(mtcars, score = "aic")
  groups <- rep(c("a", "b", "c"), length.out = 11)
  peer <- networktools::bridge(partial_cor(fit) - diag(11), communities = groups)
  nodes <- node_table(fit, groups)
  expect_equal(nodes$bridge_strength, unname(peer$`Bridge Strength`))
  expect_equal(nodes$bridge_influence, unname(peer$`Bridge Expected Influence (1-step)`))
})

test_that("bridges have intervals and stability, and skip a variable in no group", {
  fit <- ggm_select(swiss, score = "aic")
  groups <- list(a = names(swiss)[1:2], b = names(swiss)[3:5])
  across <- unname(c(rowSums(abs(partial_cor(fit)[1:2, 3:5]))))
  expect_equal(node_table(fit, groups)$bridge_strength[c(1, 2, 6)], c(across, NA))

  boot <- seeded_bootstrap(fit, 100)
  draws <- as.matrix(boot, "bridge_strength", groups = groups)
  expect_equal(
    node_table(boot, groups)$bridge_strength_high,
    unname(apply(draws, 2, quantile, 0.975, na.rm = TRUE))
  )
  expect_tidy_plot(plot(boot, "bridge_strength", groups = groups))

  dropped <- seeded_bootstrap(fit, 50, "case_drop")
  draws <- as.matrix(dropped, "bridge_strength", groups = groups)[, 1:5]
  curve <- summary(dropped, groups = groups)$case_drop
  expect_equal(
    curve$mean[curve$statistic == "bridge_strength"][1],
    mean(cor(t(draws[seq(1, 50, 10), ]), node_table(fit, groups)$bridge_strength[1:5]))
  )
  expect_tidy_plot(plot(dropped, groups = groups))
})

test_that("a graph with categories has communities too", {
  data <- factor_rows()[1:12]
  data[c("a", "e")] <- lapply(data[c("a", "e")], function(x) factor(findInterval(x, c(-1, 1))))
  expect_identical(ggm_communities(mgm_select(data))$community, factor(rep(1:3, each = 4)))
})
