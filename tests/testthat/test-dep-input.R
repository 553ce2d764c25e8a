test_that("vectors, names and every kind of table give the same columns", {
  expected <- unname(as.list(mtcars[c("mpg", "wt", "hp", "cyl")]))
  values <- function(...) dependence_columns(...)$values
  expect_identical(values("mpg", "wt", c("hp", "cyl"), mtcars), expected)
  expect_identical(values("mpg", "wt", c("hp", "cyl", "hp"), as.matrix(mtcars)), expected)
  expect_identical(values(mtcars$mpg, mtcars["wt"], mtcars[c("hp", "cyl")]), expected)
  expect_identical(values(mtcars$mpg, mtcars$wt, cbind(mtcars$hp, mtcars$cyl)), expected)
  expect_identical(values(mtcars$mpg, mtcars$wt, list(mtcars$hp, mtcars$cyl)), expected)
  expect_identical(values(mtcars$mpg, mtcars$wt, mtcars$hp), expected[1:3])
  expect_identical(values(mtcars$mpg, mtcars$wt), expected[1:2])
  expect_identical(values("V1", "V6", character(), unname(as.matrix(mtcars))), expected[1:2])
  skip_if_not_installed("tibble")
  expect_identical(values("mpg", "wt", c("hp", "cyl"), tibble::as_tibble(mtcars)), expected)
})

test_that("only the chosen columns have to be usable", {
  data <- data.frame(a = 1:6, b = 6:1, id = letters[1:6], id = Inf, check.names = FALSE)
  expect_identical(dependence_columns("a", "b", data = data)$names, c("a", "b"))
  expect_error(dependence_columns("a", "id", data = data), "id", class = "condep_error_bad_names")
})

test_that("columns are labelled by their names or by the caller's code", {
  expect_identical(mic_fit(cars$speed, log(cars$dist))$variables, c("cars$speed", "log(cars$dist)"))
  expect_identical(do.call(mic_fit, unname(cars))$variables, c("x", "y"))
  odd <- c("{x}", japanese_names[1])
  expect_identical(mic_fit(odd[1], odd[2], stats::setNames(cars, odd))$variables, odd)
})

test_that("a mistaken call says what to do", {
  expect_snapshot(error = TRUE, {
    mic(mtcars)
    mic(mtcars, "mpg", "wt")
    mic("mpg", "wt")
    mic("mpg", "wtt", mtcars)
    mic(1, 2, mtcars)
    mic(mtcars$typo, mtcars$wt)
    mic(1:5, 1:4)
    mic("Species", "Sepal.Width", iris)
    mutual_info(mtcars$mpg, mtcars$wt, given = c("hp", "cyl"))
    mutual_info("mpg", "wt", given = "mpg", data = mtcars)
  })
  expect_error(mic(mpg, wt, data = mtcars), "in quotes", class = "condep_error_argument")
  expect_error(mic("a", "b", data = "file.csv"), class = "condep_error_not_a_table")
  expect_error(mic(c(1, 2, Inf), c(1, 2, 3)), "row 3", class = "condep_error_infinite_value")
})

test_that("values of any size and spread are ranked as rank() does", {
  withr::local_seed(1)
  extremes <- c(0, -0, 5e-324, -5e-324, 1.7e308, -1.7e308, 1, 1 + 2^-52)
  for (n in c(20, 300, 70000)) {
    z <- stats::rnorm(n)
    columns <- list(
      z, sort(z), round(z), round(z, 3), pmax(z, 0), exp(100 * z), replace(z, 3, 1e18),
      1 + z * 1e-14, z * 1e-320, sample(extremes, n, TRUE)
    )
    other <- z + stats::rnorm(n)
    for (x in columns) {
      expect_identical(mutual_info(x, other), mutual_info(rank(x), other))
      expect_equal(
        partial_cor(cbind(x, other = rev(other)), cor = "spearman")[1, 2],
        stats::cor(rank(x), rank(rev(other)))
      )
    }
  }
})

test_that("a table in the place of x is named before the arguments that follow it", {
  expect_error(dep_test(mtcars, "mpg", "wt"), "not a table of 11", class = "condep_error_argument")
})

test_that("a correlation matrix is not taken for a few observations", {
  for (measure in c(dep_test, mutual_info, mic, mic_fit)) {
    expect_refused(measure("mpg", "wt", data = cor(mtcars)), "needs_rows")
    expect_refused(measure("mpg", "wt", data = as.data.frame(cov(mtcars))), "needs_rows")
  }
})
