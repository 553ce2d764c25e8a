test_that("effects are drawn by type and by path", {
  withr::local_seed(1)
  dag <- as_dag("x -> m -> y; x -> y")
  data <- dag_simulate(dag, 100)
  effects <- dag_effects(dag, data, "x", "y")
  rows <- c("adjusted", "total", "direct", "indirect", "x -> m -> y", "Effect of x on y")
  expect_identical(setdiff(rows, expect_legible(plot(effects))), character())
  expect_tidy_plot(plot(effects))

  confounded <- dag_effects("x -> m -> y; x <-> m", data, "x", "y")
  expect_match(expect_legible(plot(confounded)), "has no estimate", all = FALSE)
})

test_that("path weights are drawn, even when there are none", {
  weights <- ggm_explain(ggm_prune(video_cor, n = 63), "duration", "likes")
  expect_true("duration -- comments -- views -- likes" %in% expect_legible(plot(weights)))
  expect_tidy_plot(plot(ggm_explain(ggm_prune(diag(3), n = 50), "V1", "V2")))
  expect_error(plot(weights, mian = "a"), class = "condep_error_argument")
})
