test_that("declared data print their roles", {
  expect_snapshot({
    dep_data(as.data.frame(UCBAdmissions), counts = "Freq")
    dep_data(as.data.frame(ChickWeight), cluster = "Chick", time = "Time")
    dep_data(mtcars, weights = "wt")
    dep_data(cars)
  })
})
