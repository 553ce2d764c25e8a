page <- list(left = 0, right = 6, bottom = 0, top = 6)
in_a_row <- list(
  x = c(1, 3, 5), y = c(3, 3, 3), half_width = rep(0.4, 3), half_height = rep(0.2, 3),
  radius = rep(0, 3)
)

test_that("an edge bends round a node in its way, and otherwise is straight", {
  curves <- route_edges(list(from = c(1, 1), to = c(2, 3), type = c("->", "->")), in_a_row, page)
  expect_identical(curves$bend[1], 0)
  expect_gt(abs(curve_points(curves, 0.5)$y[2] - 3), 0.2)
})

test_that("an arrow and an arc between the same nodes are both seen", {
  curves <- route_edges(list(from = c(1, 1), to = c(3, 3), type = c("->", "<->")), in_a_row, page)
  expect_gt(abs(diff(curve_points(curves, 0.5)$y)), 0.1)
})

test_that("an arrow ends at the outline of its node", {
  curves <- route_edges(list(from = 1, to = 2, type = "->"), in_a_row, page)
  tip <- curve_points(curves, leave_node(curves, 1, in_a_row, 2, distance = 0))
  expect_equal(tip$x, 2.6, tolerance = 1e-3)
})
