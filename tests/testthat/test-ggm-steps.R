test_that("ggm_at() gives the model after each step", {
  fit <- ggm_prune(video_cor, n = 63)
  expect_equal(fitted(ggm_at(fit, 0)), video_cor)
  deviances <- vapply(1:6, function(step) deviance(ggm_at(fit, step)), 0)
  expect_within(deviances, c(0.209761, 1.748628, 4.769125, rep(6.511574, 3)), 1e-6)
  expect_equal(ggm_steps(ggm_at(fit, 3)), ggm_steps(fit)[1:3, ])
  expect_error(ggm_at(fit, 11), "at most 10", class = "condep_error_argument")
})

test_that("ggm_at() undoes an edge that went and came back", {
  start <- ggm_fit(video_cor, ~ views:likes + likes:comments, n = 63)
  fit <- start |>
    ggm_drop("views", "likes") |>
    ggm_add("likes", "views") |>
    ggm_add("views", "duration") |>
    ggm_drop("views", "duration")
  expect_equal(edge_names(ggm_at(fit, 0)), edge_names(start))
  expect_equal(edge_names(ggm_at(fit, 1)), "comments-likes")
  expect_equal(edge_names(ggm_at(fit, 3)), c("duration-views", edge_names(start)))
})

test_that("a given graph has no steps", {
  expect_equal(dim(ggm_steps(ggm_fit(video_cor, n = 63))), c(0, 12))
  expect_error(ggm_steps(video_cor), class = "condep_error_argument")
})

test_that("steps print", {
  expect_snapshot(ggm_steps(ggm_prune(video_cor, n = 63)))
})
