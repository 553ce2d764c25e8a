test_that("a report has a title, text, items, code and tables", {
  blocks <- list(
    block_title("A title"), block_text(strrep("Some words to wrap. ", 6)), NULL,
    block_text("Two items:"), block_items(c("{x} stays", strrep("long ", 20))),
    block_code("a -> b\nb -> c"), block_text(character()),
    block_table(data.frame(from = c("a", "bb"), pcor = c(-0.5, 0.25), p_value = c(0.2, 1e-7))),
    block_table(matrix(c(1, 0.5, 0.5, 1), 2, dimnames = list(c("a", "b"), c("a", "b")))),
    block_table(data.frame(row = 1:5000), max_rows = 2),
    block_table(data.frame(from = character(), to = character()))
  )
  expect_snapshot(writeLines(console_report(blocks)))
})

test_that("long text wraps in its column, and many columns make panels", {
  path <- paste(rep("node", 16), collapse = " -> ")
  expect_snapshot(new_table(list(path = c(path, "a -> b"), open = c(TRUE, FALSE))))
  expect_snapshot(new_table(stats::setNames(rep(list(c(0.5, 10)), 12), month.name)))
})

test_that("Japanese names line up", {
  skip_unless_utf8()
  lines <- printed(new_table(list(node = c(japanese_names, "views"), degree = 1:6)))
  expect_identical(nchar(lines, "width"), rep(18L, 7))
})

test_that("columns line up in the C locale too", {
  withr::local_locale(c(LC_CTYPE = "C"))
  lines <- printed(new_table(list(node = c(japanese_names[1], "views"), degree = 1:2)))
  expect_identical(nchar(lines), rep(40L, 3))
})

test_that("no table is wider than the console", {
  withr::local_seed(2)
  for (trial in 1:30) {
    width <- sample(c(30, 60, 80), 1)
    words <- function(n) strrep(sample(c("ab ", "c", japanese_names), n, TRUE), sample(30, n, TRUE))
    columns <- lapply(1:sample(8, 1), function(j) if (runif(1) < 0.5) rnorm(3) else words(3))
    names(columns) <- words(length(columns))
    lines <- console_report(report_blocks(new_table(columns)), width = width)
    expect_lte(max(nchar(lines, "width")), width)
  }
})
