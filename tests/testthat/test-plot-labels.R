test_that("labels are wrapped to the width, and keep both ends when cut", {
  withr::local_pdf(NULL)
  plot.new()
  text <- c("short", long_names(2), paste0("start", strrep("W", 200), "end"))
  for (lines in 1:3) {
    labels <- fit_labels(text, 2, max_lines = lines)
    expect_lte(max(strwidth(labels, "inches")), 2)
    expect_lte(max(lengths(strsplit(labels, "\n"))), lines)
    expect_identical(labels[1], "short")
    expect_match(labels[4], "^start.*[.]{3}W*end$")
  }
})

test_that("words end at spaces, marks and capitals", {
  expect_identical(label_words("WarmUpExercises"), c("Warm", "Up", "Exercises"))
  expect_identical(label_words("HIVStatus at_1.5"), c("HIV", "Status ", "at_", "1.5"))
})

test_that("shortened levels stay different", {
  withr::local_pdf(NULL)
  plot.new()
  levels <- c("services", "sales", "series", paste("a long name", 1:2, "with the same two ends"))
  for (inches in c(0.25, 0.4, 1)) {
    fitted <- fit_levels(levels, inches)
    expect_identical(anyDuplicated(fitted$label), 0L)
    expect_lte(max(label_size(fitted$label, fitted$cex)$width), inches)
  }
})
