nodes <- c("a", "b", "c")

test_that("values reach their nodes by position or by name", {
  expect_identical(per_node(3:1, nodes, "labels"), c("3", "2", "1"))
  expect_identical(per_node(c(c = "x", a = "y"), nodes, "labels"), c("y", NA, "x"))
  expect_error(per_node(1:2, nodes, "labels"), class = "condep_error_argument")
  expect_error(per_node(c(a = 1, a = 2), nodes, "labels"), class = "condep_error_argument")
  expect_error(per_node(c(d = 1), nodes, "labels"), class = "condep_error_unknown_name")
})

look <- function(..., names = nodes) network_look(names, ...)

test_that("groups are the same as a vector, a factor, a list or a table", {
  plain <- look(groups = c("one", NA, "two"))[c("nodes", "legend")]
  expect_identical(anyDuplicated(plain$nodes$fill), 0L)
  expect_identical(vapply(plain$legend[[1]], `[[`, "", "fill"), plain$nodes$fill[c(1, 3)])
  others <- list(
    factor(c("one", NA, "two")), list(one = "a", two = "c"),
    data.frame(node = c("c", "a"), community = c("two", "one"))
  )
  for (groups in others) expect_identical(look(groups = groups)[names(plain)], plain)
  expect_identical(levels(node_groups(c(10, 2, 1), nodes)), c("1", "2", "10"))
  expect_error(look(groups = list("a", "b")), class = "condep_error_argument")
  expect_error(look(groups = list(x = "a", y = "a")), class = "condep_error_argument")
})

test_that("colours go to nodes, or to groups", {
  expect_identical(look(colours = "red")$nodes$fill, rep("red", 3))
  expect_identical(look(colours = c(b = "red"))$nodes$fill == "red", c(FALSE, TRUE, FALSE))
  expect_identical(
    look(groups = c("x", "y", "x"), colours = c("red", "blue", "tan"))$nodes$fill,
    c("red", "blue", "red")
  )
  expect_error(look(colours = "rde"), "rde", class = "condep_error_argument")
  expect_error(look(groups = nodes, colours = c(d = "red")), class = "condep_error_unknown_name")
})

test_that("sizes are multiples, of at most three", {
  expect_identical(look(sizes = c(b = 2))$nodes$size, c(1, 2, 1))
  expect_identical(look(sizes = c(0, 4, 12))$nodes$size, c(0, 1, 3))
  for (sizes in list(-1, NA, "2", 1:2)) {
    expect_error(look(sizes = sizes), class = "condep_error_argument")
  }
})
