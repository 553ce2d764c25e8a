intervals <- function(labels, scale = 1) {
  estimate <- scale * sin(seq_along(labels))
  draw_intervals(labels, estimate, estimate - scale / 3, estimate + scale / 3, xlab = "Estimate",
                 main = "Title", legend = list(legend_point(c("holds", "fails"))))
}

test_that("labels and ticks fit, in any units", {
  for (scale in c(1e-9, 1, 1e9)) {
    expect_true(all(japanese_names %in% expect_legible(intervals(japanese_names, scale))))
    expect_legible(intervals(long_names(30), scale), 4, 5)
  }
})

test_that("rows that do not fit are counted", {
  text <- expect_legible(intervals(paste0("row", 1:200)))
  shown <- sum(startsWith(text, "row"))
  expect_true(all(paste0("row", seq_len(shown)) %in% text))
  expect_match(text[length(text)], paste0("^Showing ", shown, " of 200 rows"))
})

test_that("missing, infinite and absent values are drawn without complaint", {
  expect_tidy_plot(draw_intervals(c("a", "b"), c(NA, 1), c(NA, -Inf), c(NA, Inf)))
  expect_tidy_plot(draw_intervals("a", NA_real_, reference = NULL))
  expect_tidy_plot(draw_intervals("a", 0))
  expect_tidy_plot(draw_intervals(character(), numeric()))
})
