test_that("an unknown node gives the nearest name", {
  dag <- as_dag("smoking -> cancer")
  expect_error(d_separated(dag, "smokng", "cancer"), "smoking", class = "condep_error_unknown_name")
  expect_error(d_separated(dag, NA_character_, "cancer"), class = "condep_error_unknown_name")
  expect_error(d_separated(dag, list(1:2), "cancer"), class = "condep_error_argument")
  expect_error(d_separated(dag, character(), "cancer"), "at least one")
})

test_that("overlapping sets are an error that names the node", {
  dag <- as_dag("a -> b -> c")
  expect_error(d_separated(dag, "a", "a"), "\"a\"", class = "condep_error_overlap")
  expect_error(d_separated(dag, "a", "c", c("b", "c")), "\"c\"", class = "condep_error_overlap")
  expect_true(d_separated(dag, c("a", "a"), "c", c("b", "b")))
})

test_that("numbers and factors are names, never positions", {
  dag <- as_dag("3 -> 1 -> 2")
  expect_true(d_separated(dag, 3, 2, given = 1))
  expect_true(d_separated(dag, "3", "2", given = list("1")))
  expect_true(d_separated(dag, factor("3"), factor("2"), given = factor("1")))
})

test_that("a name is found in any encoding", {
  name <- "caf\u00e9"
  dag <- as_dag(paste("a ->", name))
  expect_false(d_separated(dag, "a", iconv(name, "UTF-8", "latin1")))
  expect_false(d_separated_each(dag, "a", iconv(name, "UTF-8", "latin1")))
  expect_false(d_separated(dag, "a", `Encoding<-`(name, "unknown")))
})

test_that("x and y default to the marked exposure and outcome", {
  expect_true(d_separated("a [exposure]; c [outcome]; a -> b <- c"))
  expect_error(d_separated("a [exposure]; a -> b"), "no outcome")
})

test_that("selected nodes are always given, and output says so", {
  withr::local_options(rlib_message_verbosity = "verbose")
  dag <- as_dag("a -> s <- b; s [selected]")
  expect_message(expect_false(d_separated(dag, "a", "b")), "s is marked as selected")
  expect_message(expect_false(d_separated_each(dag, "a", "b")), "s is marked as selected")
  expect_length(dag_separators(dag, "a", "b"), 0)
  expect_equal(nrow(dag_implied(dag)), 0)
  results <- list(dag_explain(dag, "a", "b"), dag_separators(dag, "a", "b"), dag_implied(dag))
  for (result in results) expect_match(printed(result), "selected", all = FALSE)
  expect_error(d_separated(dag, "a", "s"), "selected", class = "condep_error_overlap")
})
