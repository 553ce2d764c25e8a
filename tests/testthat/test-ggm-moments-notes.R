test_that("notes say what was missing and what was done", {
  expect_identical(as_moments(dep_data(swiss[1:3]))$notes, character())
  expect_snapshot({
    writeLines(as_moments(airquality)$notes)
    writeLines(as_moments(airquality, missing = "complete")$notes)
    writeLines(as_moments(rbind(airquality, NA), cor = "polychoric")$notes)
    writeLines(as_moments(mtcars, cor = "polychoric")$notes)
    writeLines(as_moments(airquality[1:6, -5], cor = "spearman")$notes)
  })
})
