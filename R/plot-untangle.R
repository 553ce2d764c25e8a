# Keeping the edges of a diagram clear of its nodes. Lengths are in inches.

# Beyond these the search takes over a second, and finds no clear picture anyway.
max_untangled_nodes <- 40L
max_untangled_edges <- 100L

can_untangle <- function(boxes, edges) {
  length(boxes$x) <= max_untangled_nodes && length(edges$from) <= max_untangled_edges
}

# Does each segment meet its box, grown by `gap`? They miss if x, y or the segment's normal
# separates them.
meets_box <- function(segments, boxes, gap = 0) {
  dx <- (segments$x1 - segments$x0) / 2
  dy <- (segments$y1 - segments$y0) / 2
  x <- boxes$x - segments$x0 - dx
  y <- boxes$y - segments$y0 - dy
  width <- boxes$half_width + gap
  height <- boxes$half_height + gap
  abs(x) < width + abs(dx) & abs(y) < height + abs(dy) &
    abs(dx * y - dy * x) <= width * abs(dy) + height * abs(dx)
}

# Segments that only share an end do not cross.
crosses <- function(a, b) {
  straddles <- function(a, b) {
    side <- function(x, y) (a$x1 - a$x0) * (y - a$y0) - (a$y1 - a$y0) * (x - a$x0)
    side(b$x0, b$y0) * side(b$x1, b$y1) < -1e-12
  }
  straddles(a, b) & straddles(b, a)
}

# A matrix of `test`, with a row for each row of `a` and a column for each of `b`.
all_pairs <- function(test, a, b, ...) {
  rows <- length(a[[1L]])
  matrix(test(a, lapply(b, rep, each = rows), ...), rows, length(b[[1L]]))
}

segments_between <- function(points, from, to) {
  list(x0 = points$x[from], y0 = points$y[from], x1 = points$x[to], y1 = points$y[to])
}

# Each node in turn moves to the spot where the picture costs least, as in Davidson and Harel
# (1996) without the annealing. Arrows keep pointing down, or to the right if `axis` is 1.
untangle <- function(boxes, edges, region, axis) {
  edges <- rows_of(edges, edges$type != "<->")
  nodes <- seq_along(boxes$x)
  hits <- all_pairs(meets_box, segments_between(boxes, edges$from, edges$to), boxes, edge_clearance)
  if (!any(hits & outer(edges$from, nodes, `!=`) & outer(edges$to, nodes, `!=`))) {
    return(boxes)
  }
  # A few nodes stay together.
  span <- function(at, half, low, high) {
    seq(max(min(at) - 1, low + min(half)), min(max(at) + 1, high - min(half)), length.out = 19L)
  }
  grid <- expand.grid(
    x = span(boxes$x, boxes$half_width, region$left, region$right),
    y = span(boxes$y, boxes$half_height, region$bottom, region$top)
  )
  for (sweep in 1:8) {
    before <- boxes
    for (node in nodes) {
      spots <- open_spots(boxes, edges, node, grid, region, axis)
      cost <- spot_costs(boxes, edges, node, spots)
      # A node leaves its place in the layers only for a clear gain.
      best <- which.min(cost - 0.2 * (seq_along(cost) == 1L))
      boxes$x[node] <- spots$x[best]
      boxes$y[node] <- spots$y[best]
    }
    if (identical(boxes, before)) break
  }
  boxes
}

# The node's present spot, and those of `grid` that it could take.
open_spots <- function(boxes, edges, node, grid, region, axis) {
  free <- is_free(grid$x, grid$y, boxes$half_width[node], boxes$half_height[node],
                  rows_of(boxes, -node), region, gap = 0.1)
  depth <- function(points) if (axis == 1L) points$x else -points$y
  step <- boxes[[c("half_width", "half_height")[axis]]][node]
  arrows <- rows_of(edges, edges$type == "->")
  free <- free & depth(grid) > max(depth(boxes)[arrows$from[arrows$to == node]], -Inf) + step &
    depth(grid) < min(depth(boxes)[arrows$to[arrows$from == node]], Inf) - step
  list(x = c(boxes$x[node], grid$x[free]), y = c(boxes$y[node], grid$y[free]))
}

# An edge through a node costs as much as five crossings. Long edges and close nodes cost a little.
spot_costs <- function(boxes, edges, node, spots) {
  count <- length(spots$x)
  is_own <- edges$from == node | edges$to == node
  ends <- rep((edges$from + edges$to - node)[is_own], each = count)
  own <- list(
    x0 = rep_len(spots$x, length(ends)), y0 = rep_len(spots$y, length(ends)),
    x1 = boxes$x[ends], y1 = boxes$y[ends]
  )
  rest <- segments_between(boxes, edges$from[!is_own], edges$to[!is_own])
  others <- rows_of(boxes, -node)
  moved <- c(spots, rows_of(boxes[c("half_width", "half_height")], rep(node, count)))
  room <- 2 * edge_clearance
  # Each edge meets the node at its far end, whatever the spot.
  by_edge <- 5 * rowSums(all_pairs(meets_box, own, others, room)) +
    rowSums(all_pairs(crosses, own, rest)) +
    0.15 * ((own$x1 - own$x0)^2 + (own$y1 - own$y0)^2)
  crowding <- function(a, b) {
    0.1 / (0.01 + pmax(abs(a$x - b$x) - a$half_width - b$half_width, 0)^2 +
      pmax(abs(a$y - b$y) - a$half_height - b$half_height, 0)^2)
  }
  rowSums(matrix(by_edge, count)) + 5 * colSums(all_pairs(meets_box, rest, moved, room)) +
    rowSums(all_pairs(crowding, moved, others))
}

# The shortest way from one node to another that stays `margin` off the corners of the rest, with
# its turns rounded; NULL if there is none.
detour <- function(from, to, boxes, region, margin) {
  others <- rows_of(boxes[c("x", "y", "half_width", "half_height")], -c(from, to))
  corners <- list(
    x = as.vector(others$x + outer(others$half_width + margin, c(1, 1, -1, -1))),
    y = as.vector(others$y + outer(others$half_height + margin, c(1, -1, 1, -1)))
  )
  corners <- rows_of(corners, is_free(corners$x, corners$y, 0, 0, boxes, region, margin / 2))
  points <- Map(c, rows_of(boxes[c("x", "y")], c(from, to)), corners)
  pairs <- which(upper.tri(diag(length(points$x))), arr.ind = TRUE)
  for (node in seq_along(others$x)) {
    lines <- segments_between(points, pairs[, 1L], pairs[, 2L])
    pairs <- pairs[!meets_box(lines, rows_of(others, node), margin / 2), , drop = FALSE]
  }
  graph <- index_graph(length(points$x), pairs[, 1L], pairs[, 2L])
  if (!2L %in% igraph::subcomponent(graph, 1L)) {
    return(NULL)
  }
  # Each turn is charged a little.
  weights <- edge_lengths(cbind(points$x, points$y), pairs[, 1L], pairs[, 2L]) + 0.1
  way <- as.integer(igraph::shortest_paths(graph, 1L, 2L, weights = weights)$vpath[[1L]])
  way <- rows_of(points, way)
  for (cut in c(0.3, 0.15, 0.08, 0.04, 0.02, 0.01)) {
    rounded <- cut_corners(way, cut)
    steps <- seq_along(rounded$x)[-1L]
    lines <- segments_between(rounded, steps - 1L, steps)
    if (!any(all_pairs(meets_box, lines, others, margin / 3))) way <- rounded
  }
  way
}

# Chaikin's rule, taking at most `cut` from either end of a segment.
cut_corners <- function(way, cut) {
  share <- pmin(cut / sqrt(diff(way$x)^2 + diff(way$y)^2), 0.25)
  lapply(way, function(at) {
    last <- length(at)
    c(at[1L], rbind(at[-last] + share * diff(at), at[-1L] - share * diff(at)), at[last])
  })
}
