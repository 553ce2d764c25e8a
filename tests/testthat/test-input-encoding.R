# Text as read.csv() or a script gives it in the C locale: UTF-8 that is not marked as such.
unmarked <- function(text) `Encoding<-`(text, "unknown")

test_that("a name is found in the C locale, whether or not it is marked as UTF-8", {
  withr::local_locale(c(LC_CTYPE = "C"))
  height <- "\u8eab\u9577"
  marked <- stats::setNames(trees, c("girth", height, "volume"))
  bare <- stats::setNames(marked, unmarked(names(marked)))
  expect_identical(mic(unmarked(height), "girth", marked), mic(trees$Height, trees$Girth))
  expect_identical(mic(height, "girth", bare), mic(trees$Height, trees$Girth))

  fit <- ggm_fit(bare, dag_moral(paste(height, "-> volume")))
  expect_equal(edge_table(fit)$pcor, cor(trees$Height, trees$Volume))
})

test_that("categories get the same codes in the C locale", {
  withr::local_locale(c(LC_CTYPE = "C"))
  answers <- unmarked(rep(c("\u00e9t\u00e9", "hiver"), 3))
  expect_identical(as_column(answers, "season", categories = TRUE)$values, rep(2:1, 3))
})
