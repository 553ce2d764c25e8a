test_that("the strongest pairs are drawn under their names", {
  text <- drawn_text(plot(dep_scan(iris), top = 1))$text
  expect_true(any(grepl("adjusted p", text)))
  expect_true(all(levels(iris$Species) %in% expect_legible(plot(dep_scan(iris)), height = 5)))
  expect_legible(plot(dep_scan(airquality)))
  expect_legible(plot(dep_scan(stats::setNames(mtcars, long_names(11)), test = FALSE)))
})

test_that("the heat map holds the measure, whatever the order of the rows", {
  scan <- dep_scan(mtcars, measures = "pearson")
  values <- scan_matrix(scan, 40, "pearson")
  expect_equal(replace(values, is.na(values), 1), cor(mtcars)[rownames(values), colnames(values)])
  expect_identical(dim(scan_matrix(scan, 4, "pearson")), c(4L, 4L))
  expect_identical(dim(scan_matrix(dep_scan(mtcars, "wt"), 40, "mic")), c(10L, 1L))
})

test_that("heat maps are legible with few, many and long names", {
  withr::local_seed(1)
  expect_legible(plot(dep_scan(cars), "heatmap"))
  wide <- dep_scan(stats::setNames(random_table(30, 200), long_names(200)))
  expect_true("40 of 200 columns" %in% expect_legible(plot(wide, "heatmap")))
})

test_that("plots leave the device and the seed alone", {
  scan <- dep_scan(data.frame(iris, day = as.Date("2020-01-01") + 1:150, constant = 1, empty = NA))
  expect_tidy_plot(plot(scan, top = 25))
  expect_tidy_plot(plot(scan, "heatmap"))
  expect_tidy_plot(plot(dep_scan(iris, "Species"), "heatmap"))
})

test_that("bad options are refused", {
  scan <- dep_scan(cars)
  expect_error(plot(scan, tpo = 3), class = "condep_error_argument")
  expect_error(plot(scan, "heatmap", measure = "xi"), class = "condep_error_argument")
  expect_error(plot(scan[0, ]), class = "condep_error_too_few_rows")
})

test_that("a small panel names its levels in full", {
  jobs <- c("worker", "technical", "services", "office", "sales", "management")
  data <- data.frame(job = rep(jobs, 20), a = 1:120 %% 6, b = 1:120 %% 3, c = 1:120 %% 2)
  expect_true(all(jobs %in% expect_legible(plot(dep_scan(dep_data(data))), 6.5, 5)))
})
