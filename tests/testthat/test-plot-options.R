nodes <- c("a", "b", "c")

test_that("values reach their nodes by position or by name", {
  expect_identical(per_node(3:1, nodes, "labels"), c("3", "2", "1"))
  expect_identical(per_node(c(c = "x", a = "y"), nodes, "labels"), c("y", NA, "x"))
  expect_error(per_node(1:2, nodes, "labels"), class = "condep_error_argument")
  expect_error(per_node(c(a = 1, a = 2), nodes, "labels"), class = "condep_error_argument")
  expect_error(per_node(c(d = 1), nodes, "labels"), class = "condep_error_unknown_name")
})

test_that("groups are the same as a vector, a factor or a list", {
  fills <- group_fills(c("one", NA, "two"), nodes)
  expect_identical(anyDuplicated(fills$fill), 0L)
  expect_identical(vapply(fills$legend, `[[`, "", "fill"), fills$fill[c(1, 3)])
  expect_identical(group_fills(factor(c("one", NA, "two")), nodes), fills)
  expect_identical(group_fills(list(one = "a", two = "c"), nodes), fills)
})

test_that("groups that cannot be told apart are refused", {
  expect_error(group_fills(1:8, letters[1:8]), "8 groups", class = "condep_error_argument")
  expect_error(group_fills(list("a", "b"), nodes), class = "condep_error_argument")
  expect_error(group_fills(list(x = "a", y = "a"), nodes), class = "condep_error_argument")
})
