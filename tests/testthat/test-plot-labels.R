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
