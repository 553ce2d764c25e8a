cells <- function(table, ...) table_cells(block_table(table), report_style(...))

test_that("each kind of column has its own form", {
  table <- new_table(list(
    n = c(63, 1e5), x = c(1, 0.5), step_p_value = c(1, 1e-9), ok = c(TRUE, NA),
    kind = factor(c("b", "a")), day = as.Date(c("2020-04-30", NA)),
    given = list(character(), c("a", "b"))
  ))
  expect_identical(cells(table)$cells, list(
    c("63", "100000"), c("1.000", "0.500"), c("1.000", "1.0e-09"), c("TRUE", "NA"),
    c("b", "a"), c("2020-04-30", "NA"), c("(none)", "a, b")
  ))
})

test_that("what is cut is counted", {
  wide <- matrix(0, 2000, 40)
  expect_identical(cells(wide)$note, "Showing 20 of 2,000 rows and 30 of 40 columns.")
  expect_null(cells(wide[1:25, ], max_rows = Inf)$note)
  expect_match(cells(new_table(list(set = list(1:80))))$cells[[1]], "49, 50 and 30 more$")
})

test_that("row names are shown only when they are names", {
  expect_identical(cells(head(mtcars[1], 1))$cells, list("Mazda RX4", "21"))
  expect_identical(cells(data.frame(a = 1:3)[2:3, , drop = FALSE])$cells, list(c("2", "3")))
})
