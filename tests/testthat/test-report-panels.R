panel <- function(first, count) {
  new_panel(c(list(first), rep(list(c("value", "0.100", "0.200")), count)), rep(TRUE, count + 1))
}

test_that("panels hold every column once, in about equal shares", {
  panels <- fit_panels(panel(c("step", "1", "2"), 11), 80)
  expect_identical(lengths(lapply(panels, `[[`, "columns")), c(7L, 6L))
  expect_identical(panels[[2]]$columns[[1]], c("step", "1", "2"))
})

test_that("row numbers lead the panels when the first column is no key", {
  for (first in list(c("n", "5", "5"), c("pcor", "0.1", "0.2"))) {
    expect_identical(fit_panels(panel(first, 14), 80)[[2]]$columns[[1]], c("", "1", "2"))
  }
})

test_that("on paper every panel has the names of its rows", {
  names <- list(c("from", "a", "a"), c("to", "b", strrep("c", 40)))
  columns <- c(names, rep(list(c("value", "0.100", "0.200")), 9))
  panels <- fit_panels(new_panel(columns, seq_along(columns) > 2), 66, paper = TRUE)
  expect_gt(length(panels), 1)
  for (panel in panels) {
    expect_identical(panel$columns[1:2], names)
    expect_lte(line_width(panel$widths), 66)
  }
  expect_identical(sum(lengths(lapply(panels, `[[`, "columns")) - 2L), 9L)
})
