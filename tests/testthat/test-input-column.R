values_of <- function(x) as_column(x, "x")$values

test_that("a long factor keeps its rare levels and loses its unused ones", {
  codes <- replace(rep(c("a", "b"), 1e5), 7, "rare")
  levels_of <- function(...) as_column(factor(...), "f", TRUE)$levels
  expect_identical(levels_of(codes, c("a", "none", "b", "rare")), c("a", "b", "rare"))
  expect_identical(levels_of(codes[-7]), c("a", "b"))
})

test_that("dates, times, durations and logicals are numbers", {
  expect_identical(values_of(c(3L, NA)), c(3, NA))
  expect_identical(values_of(as.Date("1970-01-11")), 10)
  expect_identical(values_of(as.POSIXlt("1970-01-01 00:01:00", tz = "UTC")), 60)
  expect_identical(values_of(as.difftime(c(2, 5), units = "mins")), c(2, 5))
  expect_identical(values_of(scale(c(1, 2, 3))), c(-1, 0, 1))
  expect_identical(
    as_column(c(TRUE, NA, FALSE), "x")[1:2], list(values = c(TRUE, NA, FALSE), kind = "ordered")
  )
})

test_that("integer64 is read as the integers it holds", {
  skip_if_not_installed("bit64")
  x <- bit64::as.integer64(c("-5", NA, "0", "9000000000"))
  expect_identical(values_of(x), c(-5, NA, 0, 9e9))
})

test_that("labelled numbers are numbers, and declared missing codes are missing", {
  skip_if_not_installed("haven")
  expect_identical(values_of(haven::labelled(c(1, 2), c(yes = 1))), c(1, 2))
  x <- haven::labelled_spss(c(1, 9, 98, NA, 2), na_values = 9, na_range = c(90, 99))
  expect_identical(values_of(x), c(1, NA, NA, NA, 2))
})

test_that("a column that is not one value for each row is refused by name", {
  expect_refused(as_column(list(1, 2), "{x}"), "column_type", "\\{x\\}")
  expect_refused(as_column(c(1i, 2i), "z"), "column_type", "complex")
  expect_refused(as_column(diag(2), "m"), "column_type", "2 columns")
  expect_refused(as_table(list2DF(list(`a-b` = c(1, NA, -Inf)))), "infinite_value", "a-b.*row 3")
})

test_that("survival times are refused by name, however they come", {
  skip_if_not_installed("survival")
  data <- survival::lung[c("age", "sex")]
  data$outcome <- survival::Surv(survival::lung$time, survival::lung$status)
  expect_refused(ggm_select(data), "column_type", "outcome.*survival times")
  expect_refused(dep_scan(data), "column_type", "outcome")
  expect_refused(dep_test("age", "outcome", data = data), "column_type", "outcome")
  expect_refused(dep_test(data$age, data$sex, data$outcome), "column_type", "given")
  expect_refused(mic(data$age, data$outcome), "column_type", "survival times")
  expect_refused(dag_test("age -> sex -> outcome", data), "column_type", "outcome")
  expect_refused(dag_effects("age -> outcome", data, "age", "outcome"), "column_type", "outcome")
})
