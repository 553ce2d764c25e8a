# Edges between placed nodes. Each is a quadratic Bezier curve, straight unless it has to bend, or
# where no bend will do a line through the points `via`.

# In a busier picture no bend finds a clear way, and straight lines are easier to follow.
max_routed_nodes <- 80L
max_routed_edges <- 160L

# Bends in order of preference, as shares of an edge's length. The two lists have none in common,
# so an arrow and an arc between the same nodes never coincide.
edge_bends <- c(0, rep(c(0.06, 0.12, 0.18, 0.34, 0.42, 0.56), each = 2L) * c(1, -1))
arc_bends <- c(rep(c(0.26, 0.49, 0.64, 0.75, 0.9, 0.15), each = 2L) * c(1, -1), 0.09)
least_opposed_bend <- 0.18

# Inches between an edge and a node or label that it passes.
edge_clearance <- 0.03

edge_defaults <- function() {
  list(type = "--", colour = "#555555", width = 1.5, lty = "solid", label = "")
}

# An edge that passed behind a third node would look like two edges, so it bends round it.
route_edges <- function(edges, boxes, region) {
  curves <- list(
    x0 = boxes$x[edges$from], y0 = boxes$y[edges$from],
    x1 = boxes$x[edges$to], y1 = boxes$y[edges$to]
  )
  arc <- edges$type == "<->"
  # Arrows that run both ways each bend to their own left.
  arrows <- ifelse(edges$type == "->", edges$from + 1i * edges$to, NA)
  opposed <- !is.na(arrows) & (edges$to + 1i * edges$from) %in% arrows
  bend_at <- function(k) {
    aside <- max(abs(edge_bends[k]), least_opposed_bend)
    ifelse(arc, arc_bends[k], ifelse(opposed, aside, edge_bends[k]))
  }
  curves$bend <- bend_at(1L)
  routed <- length(boxes$x) <= max_routed_nodes && length(arc) <= max_routed_edges
  obstacles <- if (routed) seq_along(boxes$x) else integer()
  fewest <- rep(Inf, length(arc))
  open <- which(routed | arc)
  for (k in seq_along(edge_bends)) {
    if (length(open) == 0L) break
    trial <- rows_of(curves, open)
    trial$bend <- bend_at(k)[open]
    hits <- count_hits(trial, edges$from[open], edges$to[open], boxes, obstacles, region)
    better <- hits < fewest[open]
    curves$bend[open[better]] <- trial$bend[better]
    fewest[open[better]] <- hits[better]
    open <- open[hits > 0]
  }
  curves$via <- vector("list", length(arc))
  stuck <- if (can_untangle(boxes, edges)) open[fewest[open] >= 1]
  for (i in stuck) {
    # Ways round the same corner keep apart.
    margin <- 0.05 + 0.02 * (edges$from[i] + edges$to[i] + arc[i]) %% 3L
    way <- function(margin) detour(edges$from[i], edges$to[i], boxes, region, margin)
    curves$via[i] <- list(way(margin) %||% way(0.015))
  }
  curves
}

# `t` runs from 0 to 1 along a curve: one value for each curve, or a matrix with a row for each.
curve_points <- function(curves, t) {
  bulge <- 2 * t * (1 - t) * curves$bend
  dx <- curves$x1 - curves$x0
  dy <- curves$y1 - curves$y0
  points <- list(x = curves$x0 + t * dx - bulge * dy, y = curves$y0 + t * dy + bulge * dx)
  for (i in which(lengths(curves$via) > 0L)) {
    via <- curves$via[[i]]
    own <- seq(i, length(bulge), by = length(dx))
    along <- cumsum(c(0, sqrt(diff(via$x)^2 + diff(via$y)^2)))
    at <- rep_len(t, length(bulge))[own] * max(along)
    for (axis in c("x", "y")) {
      points[[axis]][own] <- stats::approx(along, via[[axis]], at, rule = 2L, ties = "ordered")$y
    }
  }
  points
}

sample_curves <- function(curves, start = 0, end = 1, points = 40L) {
  start <- rep_len(start, length(curves$bend))
  curve_points(curves, start + outer(end - start, seq(0, 1, length.out = points)))
}

count_hits <- function(curves, from, to, boxes, obstacles, region) {
  points <- 24L
  path <- sample_curves(curves, points = points)
  outside <- path$x < region$left | path$x > region$right |
    path$y < region$bottom | path$y > region$top
  # Pairs of a curve and a node, but for those that lie far apart.
  reach <- abs(curves$bend) * (abs(curves$x1 - curves$x0) + abs(curves$y1 - curves$y0)) / 2
  near <- function(start, end, centre, half) {
    abs(outer((start + end) / 2, centre, `-`)) <
      outer(abs(end - start) / 2 + reach, half + edge_clearance, `+`)
  }
  pairs <- near(curves$x0, curves$x1, boxes$x[obstacles], boxes$half_width[obstacles]) &
    near(curves$y0, curves$y1, boxes$y[obstacles], boxes$half_height[obstacles]) &
    outer(from, obstacles, `!=`) & outer(to, obstacles, `!=`)
  curve <- row(pairs)[pairs]
  node <- obstacles[col(pairs)[pairs]]
  # Only a step that starts near a node can meet it.
  stride <- (abs(curves$x1 - curves$x0) + abs(curves$y1 - curves$y0) + 4 * reach) / (points - 1L)
  slack <- edge_clearance + stride[curve]
  close <- which(
    abs(path$x[curve, -points] - boxes$x[node]) < boxes$half_width[node] + slack &
      abs(path$y[curve, -points] - boxes$y[node]) < boxes$half_height[node] + slack
  ) - 1L
  pair <- close %% length(curve) + 1L
  start <- curve[pair] + close %/% length(curve) * length(from)
  steps <- segments_between(path, start, start + length(from))
  passed <- rows_of(boxes[c("x", "y", "half_width", "half_height")], node[pair])
  within <- function(gap) tabulate(curve[unique(pair[meets_box(steps, passed, gap)])], length(from))
  # Leaving the figure is worst, and grazing a node is less bad than passing behind it.
  100 * (rowSums(outside) > 0) + within(0.01) + 0.25 * within(edge_clearance)
}

# Where each curve, followed from its end `end` (0 or 1), is first `distance` clear of `node`.
leave_node <- function(curves, end, boxes, node, distance) {
  inner <- rep(end, length(node))
  outer <- 1 - inner
  radius <- boxes$radius[node]
  for (halving in 1:12) {
    middle <- (inner + outer) / 2
    point <- curve_points(curves, middle)
    dx <- pmax(abs(point$x - boxes$x[node]) - boxes$half_width[node] + radius, 0)
    dy <- pmax(abs(point$y - boxes$y[node]) - boxes$half_height[node] + radius, 0)
    inside <- sqrt(dx^2 + dy^2) <= radius + distance
    inner[inside] <- middle[inside]
    outer[!inside] <- middle[!inside]
  }
  outer
}

# `scale` shrinks arrowheads along with the nodes.
draw_edges <- function(edges, curves, boxes, scale) {
  head <- (0.1 + 0.018 * edges$width) * scale
  start <- draw_arrowheads(edges, curves, boxes, head, end = 0, edges$type == "<->")
  end <- draw_arrowheads(edges, curves, boxes, head, end = 1, edges$type != "--")
  first <- curve_points(curves, start)
  last <- curve_points(curves, end)
  # Runs of straight edges go in one call; the order, thin to wide, is kept.
  bent <- curves$bend != 0 | lengths(curves$via) > 0L
  for (run in split(seq_along(bent), cumsum(bent | c(FALSE, bent[-length(bent)])))) {
    style <- list(col = edges$colour[run], lwd = edges$width[run], lty = edges$lty[run])
    if (bent[run[1L]]) {
      points <- if (is.null(curves$via[[run]])) 40L else 400L
      path <- sample_curves(rows_of(curves, run), start[run], end[run], points)
      do.call(graphics::lines, c(lapply(path, as.vector), style))
    } else {
      ends <- list(first$x[run], first$y[run], last$x[run], last$y[run])
      do.call(graphics::segments, c(ends, style))
    }
  }
}

# Returns where each line should stop at this end: under its arrowhead if it has one.
draw_arrowheads <- function(edges, curves, boxes, size, end, headed) {
  stop <- rep(end, length(headed))
  if (!any(headed)) {
    return(stop)
  }
  curves <- rows_of(curves, headed)
  node <- (if (end == 0) edges$from else edges$to)[headed]
  size <- size[headed]
  stop[headed] <- leave_node(curves, end, boxes, node, 0.5 * size)
  tip <- curve_points(curves, leave_node(curves, end, boxes, node, 0.01))
  back <- curve_points(curves, stop[headed])
  angle <- atan2(back$y - tip$y, back$x - tip$x)
  spread <- 0.36
  graphics::polygon(
    rbind(tip$x, tip$x + size * cos(angle - spread), tip$x + size * cos(angle + spread), NA)[TRUE],
    rbind(tip$y, tip$y + size * sin(angle - spread), tip$y + size * sin(angle + spread), NA)[TRUE],
    col = edges$colour[headed], border = NA
  )
  stop
}

# Each label sits on its edge, near the middle, clear of nodes and labels, and if possible of other
# edges. Wide edges choose first; a label that finds no spot gets NA.
place_edge_labels <- function(edges, curves, boxes, region, cex) {
  labelled <- rev(which(nzchar(edges$label)))
  tags <- new_tags(plot_text(edges$label[labelled]), cex)
  paths <- if (length(edges$label) <= max_routed_edges) sample_curves(curves, points = 80L)
  taken <- boxes
  for (i in seq_along(labelled)) {
    half <- c(tags$half_width[i], tags$half_height[i])
    spots <- label_spots(rows_of(curves, labelled[i]), half)
    free <- which(is_free(spots$x, spots$y, half[1L], half[2L], taken, region, gap = 0.01))
    if (length(free) == 0L) next
    spot <- free[1L]
    for (candidate in if (!is.null(paths)) free[spots$on_edge[free]]) {
      covered <- abs(paths$x - spots$x[candidate]) < half[1L] + 2 * edge_clearance &
        abs(paths$y - spots$y[candidate]) < half[2L] + 2 * edge_clearance
      if (!any(covered[-labelled[i], ])) {
        spot <- candidate
        break
      }
    }
    tags$x[i] <- spots$x[spot]
    tags$y[i] <- spots$y[spot]
    taken <- add_box(taken, tags$x[i], tags$y[i], half[1L], half[2L])
  }
  tags
}

# Spots for a label of the given half sizes: along the curve from its middle outward, and then,
# for an edge too short to hold the label, just beside it.
label_spots <- function(curve, half) {
  on <- curve_points(curve, 0.5 + c(0, rep(1:10 * 0.04, each = 2L) * c(-1, 1)))
  normal <- c(curve$y0 - curve$y1, curve$x1 - curve$x0)
  normal <- normal / sqrt(sum(normal^2))
  away <- sum(abs(normal) * half) * rep(c(1, -1, 1.8, -1.8), each = 5L)
  list(
    x = c(on$x, on$x[1:5] + away * normal[1L]), y = c(on$y, on$y[1:5] + away * normal[2L]),
    on_edge = rep(c(TRUE, FALSE), c(length(on$x), length(away)))
  )
}
