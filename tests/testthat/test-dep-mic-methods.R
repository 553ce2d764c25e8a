test_that("a fit prints its statistics and its grid", {
  expect_snapshot(mic_fit("Temp", "Ozone", data = airquality))
  expect_snapshot(mic_fit(cars$speed, rep(1, 50), estimator = "e"))
  expect_snapshot(mic_fit(1:3, 3:1))
})

test_that("glance() has one row with the whole family", {
  summary <- glance(mic_fit("speed", "dist", data = cars))
  expect_named(summary, c("mic", "mas", "mev", "mcn", "tic", "gmic", "mic_r2", "nobs"))
  expect_identical(summary$mic, mic(cars$speed, cars$dist))
  expect_identical(summary$nobs, 50L)
})

test_that("tidy() has a row for each shape within the budget", {
  x <- seq(-1, 1, length.out = 50)
  fit <- mic_fit(x, x^2)
  shapes <- tidy(fit)
  # 50^0.6 is 10.5.
  expect_setequal(
    paste(shapes$x_bins, shapes$y_bins),
    c("2 2", "3 2", "4 2", "5 2", "2 3", "3 3", "2 4", "2 5")
  )
  expect_equal(sum(shapes$score), glance(fit)$tic)
  # A parabola needs its third bin on x.
  expect_gt(shapes$score[shapes$x_bins == 3 & shapes$y_bins == 2], 0.99)
  expect_lt(shapes$score[shapes$x_bins == 2 & shapes$y_bins == 3], 0.5)
  expect_identical(nobs(fit), 50L)
  expect_identical(nrow(tidy(mic_fit(1:3, 1:3))), 0L)
})

test_that("the methods refuse unknown arguments", {
  fit <- mic_fit("speed", "dist", data = cars)
  expect_error(glance(fit, eps = 0), class = "condep_error_argument")
  expect_error(tidy(fit, eps = 0), class = "condep_error_argument")
  expect_true(all(is.na(tidy(fit, conf.int = TRUE, conf.level = 0.9)[c("conf.low", "conf.high")])))
})
