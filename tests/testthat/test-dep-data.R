test_that("declared data print their roles", {
  expect_snapshot({
    dep_data(as.data.frame(UCBAdmissions), counts = "Freq")
    dep_data(as.data.frame(ChickWeight), cluster = "Chick", time = "Time")
    dep_data(mtcars, weights = "wt")
    dep_data(cars)
  })
})

test_that("the roles follow the data of a dep_data() that is edited, or sorted in place", {
  withr::local_seed(1)
  rows <- data.frame(noise(120, 3), id = rep(1:12, 10), day = rep(1:10, each = 12))
  declare <- function(data) dep_data(data, cluster = "id", time = "day")
  declared <- declare(rows)
  declared$data <- rows[rows$day > 2, -1]
  expect_identical(partial_cor_test(declared), partial_cor_test(declare(declared$data)))
  skip_if_not_installed("data.table")
  declared <- declare(data.table::as.data.table(rows))
  data.table::setorderv(declared$data, names(rows)[1])
  expect_equal(partial_cor_test(declared), partial_cor_test(declare(rows)))
})

test_that("picking rows of declared data says to pick them first", {
  expect_error(dep_data(mtcars)[1:3, ], "call `dep_data\\(\\)` last", class = "condep_error")
})
