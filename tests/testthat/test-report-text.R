test_that("lines break at spaces, then at joints, then anywhere", {
  expect_identical(wrap_text("one two  three four", 14), c("one two  three", "four"))
  expect_identical(wrap_text("blood_pressure", 10), c("blood_", "pressure"))
  expect_identical(wrap_text("abcdefg", 3), c("abc", "def", "g"))
})

test_that("wrapping loses nothing but spaces and never overruns", {
  skip_unless_utf8()
  withr::local_seed(1)
  for (trial in 1:50) {
    text <- paste(sample(c(letters, " ", " ", "_", japanese_names), 60, TRUE), collapse = "")
    width <- sample(2:30, 1)
    lines <- wrap_text(text, width)
    expect_lte(max(nchar(lines, "width")), width)
    expect_identical(gsub(" ", "", paste(lines, collapse = "")), gsub(" ", "", text))
  }
})

test_that("control characters and broken bytes are shown, not obeyed", {
  expect_identical(visible_text(c("a\nb", "a\\b", NA)), c("a\\nb", "a\\b", "NA"))
  broken <- "caf\xe9"
  Encoding(broken) <- "UTF-8"
  expect_identical(visible_text(broken), "caf\\xe9")
})
