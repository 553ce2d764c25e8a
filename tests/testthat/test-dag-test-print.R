test_that("the verdict is given in words", {
  expect_snapshot({
    dag_test("cyl -> wt -> hp -> mpg", mtcars, "linear")
    dag_test("Month -> Temp -> Ozone; Wind -> Ozone", airquality)
    dag_test("Girth -> Volume <- Height; Girth -> Height", trees)
    dag_test("speed -> dist -> constant", cbind(cars, constant = 1))
    dag_test("wool -> breaks <- tension", warpbreaks)
  })
})

test_that("the plot names each test and marks the rejected ones", {
  text <- expect_legible(plot(dag_test("Month -> Temp -> Ozone; Wind -> Ozone", airquality)))
  expect_true(all(c("Month and Ozone given Temp", "rejected", "not rejected") %in% text))

  withr::local_seed(1)
  dag <- as_dag(data.frame(from = long_names(12)[-12], to = long_names(12)[-1]))
  result <- dag_test(dag, dag_simulate(dag, 100))
  expect_true("The 30 most suspect of 55 tests" %in% expect_legible(plot(result)))
  expect_tidy_plot(plot(result))
  expect_tidy_plot(plot(dag_test("speed -> dist", cars)))
})

test_that("a factor model is not said to be beyond refutation", {
  result <- dag_test("f [latent]; f -> {mpg wt hp disp}", mtcars)
  expect_output(print(result), "no independence of observed variables")
  expect_output(print(result), "lavaan::sem")
})
