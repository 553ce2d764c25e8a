test_that("simulated rows have the fitted correlations, in the data's units", {
  fit <- ggm_fit(marks(), ~ mechanics:vectors + vectors:algebra)
  rows <- simulate(fit, 1e5, seed = 1)
  expect_within(cor(rows), fitted(fit), 0.012)
  expect_within(colMeans(rows), colMeans(marks()), 0.2)
  expect_within(sapply(rows, sd), sapply(marks(), sd), 0.15)
})

test_that("the seed decides the rows, and its own seed leaves R's alone", {
  fit <- ggm_prune(video_cor, n = 63)
  withr::local_seed(1)
  before <- .Random.seed
  seeded <- simulate(fit, seed = 1)
  expect_identical(.Random.seed, before)
  expect_identical(simulate(fit), seeded)
  expect_false(identical(simulate(fit), seeded))
  expect_equal(dim(seeded), c(63, 5))
})
