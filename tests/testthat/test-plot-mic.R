test_that("both plots name MIC and what their shading means", {
  fit <- mic_fit("Temp", "Ozone", data = airquality)
  expect_true(all(c("MIC = 0.648", "Temp") %in% expect_legible(plot(fit))))
  expect_true(all(c("Bins on Temp", "Best: 8 by 2") %in% expect_legible(plot(fit, "matrix"))))
  expect_tidy_plot(plot(fit, col = "red", pch = 1))
  expect_tidy_plot(plot(fit, type = "matrix"))
  expect_tidy_plot(plot(fit, log = "xy"))
})

test_that("a cell is shaded by its points over those expected", {
  fit <- mic_fit(1:40, 1:40)
  expect_equal(cell_ratios(fit), diag(2, 2))
})

test_that("axes show dates and levels, not their codes", {
  day <- as.Date("2024-01-01") + 0:59
  size <- ordered(rep(c("small", "medium", "large"), each = 20), c("small", "medium", "large"))
  expect_match(expect_legible(plot(mic_fit(day, size))), "^2024-0[12]-", all = FALSE)
  expect_true(all(levels(size) %in% expect_legible(plot(mic_fit(size, day)))))
  expect_true("TRUE" %in% expect_legible(plot(mic_fit(size == "large", as.POSIXct(day)))))
})

test_that("long and Japanese names fit", {
  skip_unless_utf8()
  data <- stats::setNames(cars, c(strrep(long_names(1), 3), japanese_names[1]))
  expect_legible(plot(mic_fit(names(data)[1], names(data)[2], data)), width = 4, height = 4)
  drawn <- expect_legible(plot(mic_fit(names(data)[2], names(data)[1], data)))
  expect_true(japanese_names[1] %in% drawn)
})

test_that("the smallest and flattest fits can be drawn", {
  for (fit in list(mic_fit(1:4, c(2, 1, 4, 3)), mic_fit(1:30, rep(1, 30)))) {
    expect_tidy_plot(plot(fit))
    expect_tidy_plot(plot(fit, type = "matrix"))
  }
})

test_that("what cannot be drawn is refused", {
  withr::local_pdf(NULL)
  fit <- mic_fit(-5:5, 1:11)
  expect_error(plot(fit, log = "x"), "above 0", class = "condep_error_argument")
  expect_error(plot(fit, colour = "red"), "colour", class = "condep_error_argument")
  expect_error(plot(fit, type = "heat"), "type", class = "condep_error_argument")
  expect_error(plot(mic_fit(1:3, 1:3)), class = "condep_error_too_few_rows")
})
