test_that("every step has the figures of the graph that ggm_at() returns", {
  # The second of these is found from the complete graph.
  for (fit in list(ggm_select(swiss), ggm_select(mtcars))) {
    steps <- ggm_steps(fit)
    models <- lapply(c(0, steps$step), ggm_at, fit = fit)
    deviances <- vapply(models, deviance, 0)
    expect_true(nrow(models[[1]]$edges) %in% c(0, choose(nrow(fitted(fit)), 2)))
    expect_within(steps$deviance, deviances[-1], 1e-6)
    expect_within(steps$step_deviance, abs(diff(deviances)), 1e-6)
    expect_identical(steps$df, vapply(models, df.residual, 0)[-1])
    with_edge <- models[steps$step + (steps$action == "add")]
    pcor <- mapply(function(m, a, b) partial_cor(m)[a, b], with_edge, steps$from, steps$to)
    expect_within(steps$pcor, pcor, 1e-7)
  }
})

test_that("the steps survive going back and editing by hand", {
  fit <- ggm_select(video_cor, n = 63)
  steps <- ggm_steps(fit)
  expect_equal(ggm_steps(ggm_at(fit, 3))$deviance, steps$deviance[1:3])
  edited <- ggm_steps(ggm_drop(fit, "comments", "dislikes"))
  expect_equal(edited$deviance[steps$step], steps$deviance)
  expect_equal(edited$step_deviance[nrow(edited)], 6.426549, tolerance = 1e-6)
})

test_that("a search that makes no move has no steps", {
  expect_identical(nrow(ggm_steps(ggm_select(diag(3), n = 50))), 0L)
})

test_that("a wide search lists its steps without refitting them", {
  withr::local_seed(1)
  fit <- ggm_select(chain_data(100, 201))
  expect_message(steps <- ggm_steps(fit), class = "condep_message_unmeasured_steps")
  expect_true(all(is.na(steps$step_deviance)))
  expect_identical(df.residual(ggm_at(fit, 50)), steps$df[50])
})
