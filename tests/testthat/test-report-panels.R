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
