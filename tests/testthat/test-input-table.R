test_that("every kind of table gives the same numbers", {
  data <- data.frame(a = c(1L, 2L, NA), b = c(4, 6, 5))
  expected <- matrix(c(1, 2, NA, 4, 6, 5), 3)
  expect_identical(table_matrix(as_table(data)), expected)
  expect_identical(table_matrix(as_table(as.matrix(data))), expected)
  expect_identical(table_matrix(as_table(stats::ts(data), honours = "time")), expected)
  expect_identical(table_matrix(as_table(expected > 3)), (expected > 3) + 0)
  skip_if_not_installed("tibble")
  expect_identical(as_table(tibble::as_tibble(data)), as_table(data))
})

test_that("names are kept exactly, and must tell the columns apart", {
  names <- c("Q 1", "2nd", "a-b", "{x}", "\u8996\u8074", "1")
  expect_identical(as_table(matrix(0, 2, 6, dimnames = list(NULL, names)))$names, names)
  expect_identical(as_table(matrix(0, 3, 2))$names, c("V1", "V2"))
  expect_refused(as_table(cbind(a = 1:2, 3:4)), "bad_names", "Column 2")
  expect_refused(as_table(cbind(`{a}` = 1:2, `{a}` = 3:4)), "bad_names", "\\{a\\}")
})

test_that("what is not a table is refused", {
  expect_refused(as_table("data.csv"), "not_a_table", "read.csv")
  expect_refused(as_table(list(a = 1)), "not_a_table", "as.data.frame")
  expect_refused(as_table(array(0, c(2, 2, 2))), "not_a_table")
  expect_refused(as_table(iris[0, ]), "empty_table", "no rows")
  expect_refused(as_table(iris[0]), "empty_table", "no columns")
})

test_that("an infinite value is found, and a huge one is not mistaken for it", {
  x <- cbind(a = c(1e300, NA, 1), b = c(NaN, 1, 2))
  expect_identical(as_table(x)$values, x)
  x[3, "b"] <- Inf
  expect_refused(as_table(x), "infinite_value", "\"b\".*row 3")
})

test_that("results keep their rows when a data.table is later changed in place", {
  skip_if_not_installed("data.table")
  rows <- data.frame(mpg = mtcars$mpg, hp = as.integer(mtcars$hp), qsec = mtcars$qsec)
  table <- data.table::as.data.table(rows)
  fit <- suppressMessages(ggm_fit(table))
  grid <- mic_fit("mpg", "hp", table)
  data.table::setorderv(table, "qsec")
  data.table::setnames(table, "mpg", "miles")
  expect_identical(fit, suppressMessages(ggm_fit(rows)))
  expect_identical(grid, mic_fit("mpg", "hp", rows))
})

test_that("results keep their names when a data frame is later renamed in place", {
  skip_if_not_installed("data.table")
  rows <- data.frame(mpg = mtcars$mpg, wt = mtcars$wt)
  fit <- ggm_fit(rows)
  scan <- dep_scan(rows)
  data.table::setnames(rows, "mpg", "miles")
  expect_identical(node_table(fit)$node, c("mpg", "wt"))
  expect_identical(attr(scan, "scan")$variables, c("mpg", "wt"))
})

test_that("rows that a join multiplied get one warning, and all count", {
  withr::local_seed(1)
  for (rows in c(20, 300, 50000)) {
    data <- as.data.frame(noise(rows, 3))
    for (order in list(rep(seq_len(rows), 3), rep(seq_len(rows), each = 3))) {
      expect_warning(
        table <- as_table(data[order, ]), paste(format_count(2 * rows), "of the.*unique"),
        class = "condep_warning_joined_rows"
      )
      expect_equal(table$rows, 3 * rows)
    }
  }
  joined <- data[sample(300, replace = TRUE), ]
  calls <- alist(
    dep_test("V1", "V2", "V3", joined), mic(joined$V1, joined$V2), dep_scan(joined),
    mutual_info(joined$V1, joined$V2), ggm_select(joined), dag_test("V1 -> V2 -> V3", joined)
  )
  for (call in calls) expect_length(capture_warnings(eval(call)), 1)
  expect_warning(as_table(iris[rep(1:150, 2), ], TRUE), class = "condep_warning_joined_rows")
})

test_that("rows that are equal by chance get no warning", {
  withr::local_seed(1)
  for (rows in c(30, 100, 1000, 30000)) {
    x <- stats::rnorm(rows)
    y <- x + stats::rnorm(rows)
    for (digits in 0:2) expect_no_warning(as_table(round(cbind(x, y), digits)))
    expect_no_warning(as_table(pmax(cbind(x, y) - 1, 0)))
    expect_no_warning(as_table(noise(rows, 12) + x > 0))
    expect_no_warning(as_table(noise(rows, 40) > 2.3))
  }
})
