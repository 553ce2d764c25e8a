test_that("a fit says where it came from and how well it fits", {
  fit <- ggm_prune(video_cor, n = 63)
  expect_snapshot({
    fit
    summary(fit)
    ggm_drop(fit, "comments", "dislikes")
    ggm_fit(mtcars[c("mpg", "wt")], cor = "normal_scores")
    ggm_fit(mtcars[1:4, c(1, 3:7)], ~1, cor = "normal_scores")
  })
})
