test_that("steps by hand give the article's two tests", {
  fit <- ggm_fit(video_cor, n = 5) |>
    ggm_drop("views", "duration") |>
    ggm_drop("duration", "likes")
  steps <- ggm_steps(fit)
  expect_within(steps$p_value, c(0.89734, 0.93296), 1e-4)
  expect_within(steps$step_deviance, c(0.01665, 0.12213), 1e-4)
  expect_within(steps$step_p_value, c(0.89734, 0.72673), 1e-4)
  expect_within(steps$pcor, c(-0.05765, 0.11123), 1e-4)
})

test_that("an edited fit is the fit of its graph", {
  withr::local_seed(1)
  for (data in c(awkward_samples(12), list(noise(9, 12)))) {
    for (density in if (nrow(data) > 12) c(0.3, 0.9) else 0.3) {
      graph <- random_adjacency(12, density)
      graph[1, 2] <- graph[2, 1] <- 0
      without <- suppressMessages(ggm_fit(data, graph))
      graph[1, 2] <- graph[2, 1] <- 1
      with <- suppressMessages(ggm_fit(data, graph))
      expect_within(fitted(ggm_add(without, "V1", "V2")), fitted(with), 1e-8)
      expect_within(fitted(ggm_drop(with, "V1", "V2")), fitted(without), 1e-8)
    }
  }
})

test_that("an impossible step is explained", {
  fit <- ggm_prune(video_cor, n = 63)
  expect_snapshot(error = TRUE, {
    ggm_drop(fit, "duration", "views")
    ggm_add(fit, "likes", "views")
    ggm_add(fit, "likes", "likes")
    ggm_drop(fit, "like", "views")
  })
})
