scores <- function() {
  table <- new_table(list(node = c("a", "b", "c"), score = c(0.5, -0.25, 2)), "condep_scores")
  attr(table, "method") <- "made up"
  table
}

test_that("a result is a classed list with a format", {
  result <- new_result(list(a = 1, b = NULL), "condep_thing")
  expect_identical(unclass(result), list(a = 1, b = NULL, format = 2L))
  expect_identical(class(result), c("condep_thing", "condep_result"))
})

test_that("a table is an ordinary data frame", {
  columns <- list(node = c("a", "b"), score = 1:2)
  expect_identical(as.data.frame(new_table(columns)), data.frame(columns))
  expect_identical(dim(new_table(list(node = character()))), c(0L, 1L))
  expect_identical(dim(new_table(list())), c(0L, 0L))
})

test_that("the rows of several tables are a plain data frame", {
  plain <- data.frame(node = rep(c("a", "b", "c"), 2), score = c(0.5, -0.25, 2))
  expect_identical(rbind(scores(), scores()), plain)
  expect_identical(rbind(scores(), plain[4:6, ], make.row.names = FALSE), plain)
  for (table in list(dep_scan(cars), dag_implied("a -> b -> c"))) {
    expect_setequal(names(attributes(rbind(table, table))), c("names", "row.names", "class"))
    expect_identical(class(rbind(table, table)), "data.frame")
  }
  skip_if_not_installed("dplyr")
  expect_false(inherits(dplyr::bind_rows(scores(), scores()), "condep_scores"))
})

test_that("a table keeps its class and attributes while it has all its columns", {
  table <- scores()
  added <- table
  added$more <- 1:3
  for (edited in list(table[2:3, ], head(table, 1), subset(table, score > 0), table[2:1], added)) {
    expect_s3_class(edited, "condep_scores")
    expect_identical(attr(edited, "method"), "made up")
  }
  expect_identical(table[2:3, "score"], c(-0.25, 2))
})

test_that("a table that loses a column becomes a plain table", {
  dollar <- double <- single <- renamed <- scores()
  dollar$score <- NULL
  double[["score"]] <- NULL
  single["score"] <- NULL
  names(renamed)[2] <- "other"
  for (edited in list(scores()["node"], dollar, double, single, renamed)) {
    expect_identical(class(edited), c("condep_table", "data.frame"))
    expect_null(attr(edited, "method"))
    expect_identical(edited$node, c("a", "b", "c"))
  }
})

test_that("printing checks its arguments, and hands those of data frames on", {
  expect_error(print(scores(), max_row = 2), "max_row", class = "condep_error_argument")
  expect_error(print(scores(), max_rows = -1), class = "condep_error_argument")
  expect_error(print(scores(), digits = "3"), class = "condep_error_argument")
  expect_identical(
    printed(scores(), row.names = FALSE), printed(as.data.frame(scores()), row.names = FALSE)
  )
  expect_output(print(list(scores()), na.print = ""), "score")
  expect_output(expect_invisible(print(scores())))
})

test_that("a result without a plot says so", {
  expect_error(plot(new_result(list(), "condep_thing")), class = "condep_error_no_plot")
})

test_that("dplyr keeps a subclass only with all its columns", {
  skip_if_not_installed("dplyr")
  expect_s3_class(dplyr::filter(scores(), score > 0), "condep_scores")
  counts <- dplyr::count(scores(), node)
  expect_identical(class(counts), c("condep_table", "data.frame"))
  expect_null(attr(counts, "method"))
  expect_identical(counts$n, c(1L, 1L, 1L))
})
