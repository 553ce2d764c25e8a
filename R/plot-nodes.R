# Nodes sized and placed in a region so that no label overlaps another or leaves the figure.
# Names go inside the nodes where there is room; otherwise the nodes are dots.

# The share of the region that nodes should cover, and the most they may at the smallest font.
easy_cover <- 0.16
max_cover <- 0.42

# No page has room for more names than this, and none is measured for them.
max_named_nodes <- 1500L
max_dot_names <- 300L

node_defaults <- function() {
  list(
    note = "", fill = "#F5F5F5", border = "#555555", lty = "solid", lwd = 1, shape = "round",
    priority = 0
  )
}

# Boxes with `label` and `cex`, or NULL if they cannot all be fitted in. `arrangement` is "force"
# (free to spread), "layered" (free to turn on its side) or "fixed".
place_named_nodes <- function(nodes, xy, region, arrangement) {
  if (nrow(xy) > max_named_nodes) {
    return(NULL)
  }
  room <- region_size(region)
  label <- node_labels(nodes, room)
  full <- node_boxes(label, 1)
  cover <- 4 * sum(full$half_width * full$half_height) / prod(room)
  least <- smallest_cex()
  if (cover * least^2 > max_cover) {
    return(NULL)
  }
  cex <- min(1, sqrt(easy_cover / cover), room / (2.2 * c(max(full$half_width), max(full$half_height))))
  if (arrangement == "layered") {
    xy <- turn_layers(xy, full, room)
  }
  if (arrangement == "force") {
    xy <- spread_crowds(xy, room)
  }
  # Text shrinks a little so that nodes can stay where they belong; beyond that they move.
  roomy <- clear_scale(fit_to_region(xy, node_boxes(label, cex), region, arrangement), full)
  cex <- max(min(cex, max(roomy, 0.75 * cex)), least)

  boxes <- node_boxes(label, cex)
  boxes <- c(fit_to_region(xy, boxes, region, arrangement), boxes)
  spare <- sqrt(prod(room) / nrow(xy)) * max(0.4 - sqrt(cover) * cex / 2, 0.05)
  for (gap in min(spare, 0.3) * c(1, 0.3)) {
    placed <- separate_boxes(boxes, region, gap)
    if (!is.null(placed)) {
      return(c(placed, list(label = label, cex = cex)))
    }
  }
  NULL
}

# Long names are wrapped to a width that makes a compact node.
node_labels <- function(nodes, room) {
  label <- plot_text(nodes$label)
  size <- label_size(label)
  width <- pmax(7 * line_height(), sqrt(4 * size$width * size$height))
  width <- pmin(width, 12 * line_height(), max(room[1L] / 2.5, 4 * line_height()))
  for (i in which(size$width > width)) {
    label[i] <- fit_labels(nodes$label[i], width[i], max_lines = 5L)
  }
  noted <- !is.na(nodes$note) & nzchar(nodes$note)
  label[noted] <- paste0(label[noted], "\n(", plot_text(nodes$note[noted]), ")")
  label
}

node_boxes <- function(label, cex) {
  size <- label_size(label, cex)
  unit <- line_height(cex)
  # A crowded picture has small text, and no room for generous padding.
  half_height <- size$height / 2 + 0.35 * unit * cex
  list(
    half_width = pmax(size$width / 2 + (0.2 + 0.35 * cex) * unit, pmin(half_height, unit)),
    half_height = half_height
  )
}

# Layers run from left to right when that leaves clearly more room, as it does for long names.
turn_layers <- function(xy, boxes, room) {
  count <- c(max(table(xy[, 2L])), length(unique(xy[, 2L])))
  box <- 2 * c(mean(boxes$half_width), mean(boxes$half_height))
  arrow <- 1.5 * line_height()
  upright <- min(room / (count * (box + c(0.1, arrow))))
  turned <- min(room / (rev(count) * (box + c(arrow, 0.1))))
  if (upright < 0.9 && turned > 1.15 * upright) cbind(-xy[, 2L], -xy[, 1L]) else xy
}

# Force layouts crowd the middle. The more nodes there are, the further each moves toward a cell
# of its own, found by halving the nodes and the room again and again.
spread_crowds <- function(xy, room) {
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
  share <- min(0.2 + size / 600, 0.5)
  (1 - share) * apply(xy, 2L, unit_range) + share * even[order(even[, 1L]), -1L]
}

unit_range <- function(x) {
  if (max(x) - min(x) > 1e-9 * max(abs(x))) (x - min(x)) / (max(x) - min(x)) else rep(0.5, length(x))
}

# Stretches the layout over the region, though not so that it loses its shape or that a few nodes
# lie a page apart.
fit_to_region <- function(xy, boxes, region, arrangement) {
  room <- pmax(region_size(region) - 2 * c(max(boxes$half_width), max(boxes$half_height)), 0)
  extent <- c(diff(range(xy[, 1L])), diff(range(xy[, 2L])))
  used <- if (arrangement == "layered") {
    pmin(room, extent * (1.3 + 2 * c(max(boxes$half_width), max(boxes$half_height))))
  } else {
    pmin(room, 2.5 * extent * min((room / extent)[extent > 0], 1e300))
  }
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
separate_boxes <- function(boxes, region, gap) {
  taken <- NULL
  turn <- order((boxes$x - mean(boxes$x))^2 + (boxes$y - mean(boxes$y))^2)
  # A sunflower spiral: evenly spread spots, in order of distance.
  step <- 0:600
  spot_x <- sqrt(step / 600) * cos(step * 2.399963)
  spot_y <- sqrt(step / 600) * sin(step * 2.399963)
  reaches <- c(0, max(region_size(region)) * c(0.08, 0.25, 1))
  for (i in turn) {
    for (reach in reaches) {
      x <- boxes$x[i] + if (reach > 0) reach * spot_x else 0
      y <- boxes$y[i] + if (reach > 0) reach * spot_y else 0
      spot <- which(is_free(x, y, boxes$half_width[i], boxes$half_height[i], taken, region, gap))[1L]
      if (!is.na(spot)) break
    }
    if (is.na(spot)) {
      return(NULL)
    }
    taken <- add_box(taken, x[spot], y[spot], boxes$half_width[i], boxes$half_height[i])
  }
  lapply(taken, `[`, order(turn))
}

place_dots <- function(xy, region, arrangement) {
  radius <- min(max(0.1 * sqrt(prod(region_size(region)) / nrow(xy)), 0.012), 0.05)
  boxes <- list(half_width = rep(radius, nrow(xy)), half_height = rep(radius, nrow(xy)))
  c(fit_to_region(xy, boxes, region, arrangement), boxes)
}

# Names beside the dots, for the nodes in `turn` in that order, while they leave the graph visible.
place_dot_names <- function(text, turn, dots, region) {
  turn <- utils::head(turn, max_dot_names)
  cex <- min(1.2 * smallest_cex(), 1)
  label <- fit_labels(text[turn], 10 * line_height(cex), cex)
  tags <- c(label_boxes(label, cex, 0.01), list(label = label, cex = cex))
  tags$x <- tags$y <- rep(NA_real_, length(turn))
  room <- prod(region_size(region)) * if (length(text) > max_dot_names) 0.04 else easy_cover
  # Among very many dots no spot is empty, so only the named ones are kept in view.
  taken <- if (length(text) <= max_dot_names) dots
  for (i in seq_along(turn)) {
    node <- turn[i]
    x <- dots$x[node] + c(1, -1, 0, 0) * (tags$half_width[i] + 1.2 * dots$half_width[node])
    y <- dots$y[node] + c(0, 0, 1, -1) * (tags$half_height[i] + 1.2 * dots$half_height[node])
    spot <- which(is_free(x, y, tags$half_width[i], tags$half_height[i], taken, region))[1L]
    if (!is.na(spot)) {
      tags$x[i] <- x[spot]
      tags$y[i] <- y[spot]
      taken <- add_box(taken, x[spot], y[spot], tags$half_width[i], tags$half_height[i])
      taken <- do.call(add_box, c(list(taken), lapply(dots, `[`, node)))
      room <- room - 4 * tags$half_width[i] * tags$half_height[i]
    }
    if (room < 0) break
  }
  c(tags, list(node = turn))
}

corner_radius <- function(boxes, shape) {
  (shape == "round") * pmin(boxes$half_width, boxes$half_height, 0.85 * line_height())
}

# `style` has `fill`, `border`, `lty`, `lwd` and `shape`.
draw_node_shapes <- function(boxes, style) {
  radius <- corner_radius(boxes, style$shape)
  steps <- if (length(radius) > max_named_nodes) 3L else 8L
  angle <- rep(0:3, each = steps) * pi / 2 + seq(0, pi / 2, length.out = steps)
  outline <- function(centre, half, side, turn) {
    points <- centre + outer(half - radius, rep(side, each = steps)) + outer(radius, turn)
    as.vector(t(cbind(points, NA)))
  }
  graphics::polygon(
    outline(boxes$x, boxes$half_width, c(1, -1, -1, 1), cos(angle)),
    outline(boxes$y, boxes$half_height, c(1, 1, -1, -1), sin(angle)),
    col = style$fill, border = style$border, lty = style$lty, lwd = style$lwd
  )
}

# Black or white, whichever reads better on the fill.
text_colour <- function(fill) {
  brightness <- colSums(grDevices::col2rgb(fill) * c(0.299, 0.587, 0.114))
  ifelse(brightness < 125, "white", condep_colours[["ink"]])
}
