# Nodes sized and placed in a region so that no label overlaps another or leaves the figure.

# The share of the region that nodes should cover; that they may cover rather than have small text;
# and the most they may cover at the smallest font.
easy_cover <- 0.16
tight_cover <- 0.3
max_cover <- 0.45

# With more nodes than this, a page full of names hides the structure, and dots show it.
max_crowded_nodes <- 200L

# No page has room for more names than this, and none is measured for them.
max_named_nodes <- 1500L

# `shape` is "round", "box", "pointed" or "slanted".
node_defaults <- function() {
  list(
    note = "", mark = "", fill = "#F5F5F5", border = "#555555", lty = "solid", lwd = 1,
    shape = "round", size = 1, priority = 0
  )
}

# Boxes with a `label` and `cex` each, and the `scale` of the whole; or NULL if they cannot all be
# fitted in. `arrangement` is "force" (free to spread), "layered" (free to turn on its side) or
# "fixed".
place_named_nodes <- function(nodes, edges, xy, region, arrangement) {
  room <- region_size(region)
  label <- node_labels(nodes$label, room)
  boxes_at <- function(cex) node_boxes(label, nodes, pmax(cex * nodes$size, smallest_cex()))
  full <- boxes_at(1)
  cover <- 4 * sum(full$half_width * full$half_height) / prod(room)
  most <- if (nrow(xy) > max_crowded_nodes) easy_cover / 2 else max_cover
  if (cover * (smallest_cex() / max(min(nodes$size), 1))^2 > most) {
    return(NULL)
  }
  # Nodes that the user made larger are not simply shrunk again.
  usual <- cover / max(mean(nodes$size^2), smallest_cex()^2)
  cex <- max(sqrt(easy_cover / usual), min(sqrt(tight_cover / usual), 0.7))
  # Many arrows need room between the nodes.
  arrows <- sum(edges$type != "--")
  cex <- min(cex, max(sqrt(2 * nrow(xy) / arrows), 0.7))
  cex <- min(cex, 1, sqrt(max_cover / cover), room / (2.2 * largest_half(full)))
  roomy <- function(xy) clear_scale(fit_to_region(xy, largest_half(full) * cex, region), full)
  if (arrangement == "layered") {
    xy <- turn_layers(xy, full, room)
  } else if (arrangement == "force" && roomy(xy) < cex) {
    xy <- spread_crowds(xy, room)
  }
  # Text shrinks a little so that nodes can stay where they belong; beyond that they move.
  cex <- max(min(cex, max(roomy(xy), 0.8 * cex)), smallest_cex() / max(nodes$size, 1))

  boxes <- boxes_at(cex)
  boxes <- c(fit_to_region(xy, largest_half(boxes), region, arrangement == "layered"), boxes)
  spare <- sqrt(prod(room) / nrow(xy)) * max(0.4 - sqrt(cover) * cex / 2, 0.05)
  gap <- min(spare, if (arrangement == "force") 0.3 else if (arrows > 0L) 0.2 * cex else 0.08)
  placed <- separate_boxes(boxes, region, gap, layer_leeway(xy, boxes, arrangement)) %||%
    separate_boxes(boxes, region, gap / 3, c(Inf, Inf))
  if (is.null(placed)) {
    return(NULL)
  }
  if (arrangement == "layered" && can_untangle(placed, edges)) {
    placed <- untangle(placed, edges, region, attr(xy, "layer_axis"))
  }
  c(placed, list(label = label, cex = boxes$cex, scale = cex))
}

largest_half <- function(boxes) {
  c(max(boxes$half_width), max(boxes$half_height))
}

# Long names are wrapped to a width that makes a compact node, or to that of their longest word.
node_labels <- function(text, room) {
  label <- plot_text(text)
  size <- label_size(label)
  width <- pmax(6 * line_height(), sqrt(4 * size$width * size$height))
  width <- pmin(width, 12 * line_height(), max(room[1L] / 2.5, 4 * line_height()))
  for (i in which(size$width > width)) {
    word <- max(label_size(plot_text(label_words(text[i])))$width)
    width[i] <- max(width[i], if (word <= widest_word * line_height()) word)
    label[i] <- fit_labels(text[i], width[i], max_lines = 5L)
  }
  label
}

# In line heights; about 40 letters. Anything longer is a code, and may be broken anywhere.
widest_word <- 18

with_notes <- function(label, note) {
  ifelse(nzchar(note), paste0(label, "\n(", plot_text(note), ")"), label)
}

node_boxes <- function(label, nodes, cex) {
  size <- label_size(with_notes(label, nodes$note), cex)
  unit <- line_height(cex)
  # A crowded picture has small text, and no room for generous padding.
  padding <- 0.35 * pmin(cex, 1) * unit
  half_height <- size$height / 2 + padding
  sides <- 0.2 * unit + padding + 0.25 * unit * nodes$shape %in% c("pointed", "slanted") +
    badge_radius(cex) * nzchar(nodes$mark)
  list(
    half_width = pmax(size$width / 2 + sides, pmin(half_height, unit)), half_height = half_height,
    cex = cex
  )
}

badge_cex <- function(cex) pmax(0.6 * cex, smallest_cex())

badge_radius <- function(cex) 0.7 * line_height(badge_cex(cex))

# A node's mark stands in a white disc on its left end.
draw_badges <- function(boxes, nodes) {
  marked <- nzchar(nodes$mark)
  if (any(marked)) {
    radius <- badge_radius(boxes$cex[marked])
    x <- (boxes$x - boxes$half_width)[marked] + 0.7 * radius
    discs <- add_box(NULL, x, boxes$y[marked], radius, radius)
    draw_node_shapes(discs, with_defaults(list(fill = "white"), node_defaults(), sum(marked)))
    draw_text(x, discs$y, nodes$mark[marked], cex = badge_cex(boxes$cex[marked]))
  }
}

# Layers run from left to right when that leaves clearly more room, as it does for long names.
turn_layers <- function(xy, boxes, room) {
  count <- c(max(table(xy[, 2L])), length(unique(xy[, 2L])))
  box <- 2 * c(mean(boxes$half_width), mean(boxes$half_height))
  arrow <- 1.5 * line_height()
  upright <- min(room / (count * (box + c(0.1, arrow))))
  turned <- min(room / (rev(count) * (box + c(arrow, 0.1))))
  turn <- upright < 0.9 && turned > 1.15 * upright
  structure(if (turn) -xy[, 2:1, drop = FALSE] else xy, layer_axis = if (turn) 1L else 2L)
}

# How far a node may move along x and y: not into the next layer, or arrows would point backward.
layer_leeway <- function(xy, boxes, arrangement) {
  leeway <- c(Inf, Inf)
  if (arrangement == "layered") {
    axis <- attr(xy, "layer_axis")
    leeway[axis] <- min(diff(sort(unique(boxes[[c("x", "y")[axis]]]))), Inf) / 2
  }
  leeway
}

# Force layouts crowd the middle. The more nodes there are, the further each moves toward a cell
# of its own, found by halving the nodes and the room again and again.
spread_crowds <- function(xy, room, most = 0.5) {
  size <- nrow(xy)
  if (size <= 12L) {
    return(xy)
  }
  cells <- function(nodes, low, high) {
    if (length(nodes) == 1L) {
      return(c(nodes, (low + high) / 2))
    }
    axis <- which.max((high - low) * room * c(1, 1.3))
    nodes <- nodes[order(xy[nodes, axis])]
    first <- seq_len(length(nodes) %/% 2L)
    cut <- low[axis] + (high[axis] - low[axis]) * length(first) / length(nodes)
    c(cells(nodes[first], low, replace(high, axis, cut)),
      cells(nodes[-first], replace(low, axis, cut), high))
  }
  even <- matrix(cells(seq_len(size), c(0, 0), c(1, 1)), ncol = 3L, byrow = TRUE)
  share <- min(0.2 + size / 600, most)
  (1 - share) * apply(xy, 2L, unit_range) + share * even[order(even[, 1L]), -1L]
}

unit_range <- function(x) {
  extent <- max(x) - min(x)
  if (extent > 1e-9 * max(abs(x))) (x - min(x)) / extent else rep(0.5, length(x))
}

# Stretches the layout over the region less a `border`, though not so that it loses its shape or,
# if it is `layered`, that a few nodes lie a page apart.
fit_to_region <- function(xy, border, region, layered = FALSE) {
  room <- pmax(region_size(region) - 2 * border, 0)
  extent <- c(diff(range(xy[, 1L])), diff(range(xy[, 2L])))
  unit <- if (layered) c(1.9, 1.3) + 2 * border else 2.5 * min((room / extent)[extent > 0], 1e300)
  used <- pmin(room, unit * extent)
  list(
    x = (region$left + region$right) / 2 + (unit_range(xy[, 1L]) - 0.5) * used[1L],
    y = (region$bottom + region$top) / 2 + (unit_range(xy[, 2L]) - 0.5) * used[2L]
  )
}

# The scale of `boxes` at which four nodes in five keep clear of all the others.
clear_scale <- function(centres, boxes) {
  ratio <- function(at, half) abs(outer(at, at, `-`)) / (outer(half, half, `+`) + line_height())
  scale <- pmax(ratio(centres$x, boxes$half_width), ratio(centres$y, boxes$half_height))
  diag(scale) <- 1
  stats::quantile(apply(scale, 1L, min), 0.2, names = FALSE)
}

# From the middle outward, each box takes the free spot nearest its own. NULL if one finds none.
separate_boxes <- function(boxes, region, gap, leeway) {
  taken <- NULL
  turn <- order((boxes$x - mean(boxes$x))^2 + (boxes$y - mean(boxes$y))^2)
  # Sunflower spirals, ever wider: evenly spread moves, in order of distance.
  step <- 0:600
  moves <- lapply(max(region_size(region)) * c(0.08, 0.25, 1), function(reach) {
    move <- reach * sqrt(step / 600) * cbind(cos(step * golden_angle), sin(step * golden_angle))
    move[abs(move[, 1L]) <= leeway[1L] & abs(move[, 2L]) <= leeway[2L], , drop = FALSE]
  })
  for (i in turn) {
    half_width <- boxes$half_width[i]
    half_height <- boxes$half_height[i]
    for (move in c(list(cbind(0, 0)), moves)) {
      x <- boxes$x[i] + move[, 1L]
      y <- boxes$y[i] + move[, 2L]
      spot <- which(is_free(x, y, half_width, half_height, taken, region, gap))[1L]
      if (!is.na(spot)) break
    }
    if (is.na(spot)) {
      return(NULL)
    }
    taken <- add_box(taken, x[spot], y[spot], half_width, half_height)
  }
  rows_of(taken, order(turn))
}

golden_angle <- pi * (3 - sqrt(5))

corner_radius <- function(boxes, shape) {
  largest <- 0.85 * line_height(boxes$cex %||% 1)
  (shape %in% c("round", "pointed")) * pmin(boxes$half_width, boxes$half_height, largest)
}

# `style` has `fill`, `border`, `lty`, `lwd` and `shape`.
draw_node_shapes <- function(boxes, style) {
  radius <- corner_radius(boxes, style$shape)
  steps <- if (length(radius) > max_named_nodes) 3L else 8L
  angle <- rep(0:3, each = steps) * pi / 2 + seq(0, pi / 2, length.out = steps)
  # A pointed node has the corners of a round one, cut straight.
  angle <- outer(style$shape != "pointed", angle) +
    outer(style$shape == "pointed", round(angle / (pi / 2)) * pi / 2)
  outline <- function(half, side, turn) {
    cbind(outer(half - radius, rep(side, each = steps)) + radius * turn, NA)
  }
  slant <- 0.3 * (style$shape == "slanted")
  y <- outline(boxes$half_height, c(1, 1, -1, -1), sin(angle))
  x <- outline(boxes$half_width - slant * boxes$half_height, c(1, -1, -1, 1), cos(angle))
  x <- boxes$x + x + slant * y
  y <- boxes$y + y
  # polygon() takes only one line width.
  for (own in split(seq_along(radius), style$lwd)) {
    graphics::polygon(
      as.vector(t(x[own, ])), as.vector(t(y[own, ])),
      col = style$fill[own], border = style$border[own], lty = style$lty[own],
      lwd = style$lwd[own[1L]]
    )
  }
}

# Black or white, whichever reads better on the fill.
text_colour <- function(fill) {
  brightness <- colSums(grDevices::col2rgb(fill) * c(0.299, 0.587, 0.114))
  ifelse(brightness < 125, "white", condep_colours[["ink"]])
}
