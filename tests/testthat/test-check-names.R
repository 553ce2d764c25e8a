test_that("a name that is part of a longer one suggests that one", {
  expect_error(dag_adjust("WarmUpExercises -> Injury", "Warmup", "Injury"), "WarmUpExercises")
  expect_equal(nearest_name("length", c("Sepal.Length", "month")), "Sepal.Length")
  expect_equal(nearest_name("blood_pressure_mmHg", c("pressure", "body_mass_index")), "pressure")
  expect_equal(nearest_name("agee", c("mortgagee_id", "age")), "age")
  expect_equal(nearest_name("tw", c("hp", "wt")), "wt")
})

test_that("all unknown names are given at once", {
  expect_error(
    match_names(c("mpgg", "wt", "cly"), names(mtcars)), "mpgg.*cly.*mpg.*cyl",
    class = "condep_error_unknown_name"
  )
})
