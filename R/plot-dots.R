# Nodes as dots, for a graph too large to write inside them. A few get a name alongside.

max_dot_names <- 100L

# The share of the region that the names may hide.
dot_name_cover <- 0.04

place_dots <- function(nodes, xy, region, arrangement) {
  room <- region_size(region)
  radius <- min(max(0.1 * sqrt(prod(room) / nrow(xy)), 0.012), 0.05)
  if (arrangement == "force") {
    xy <- spread_crowds(xy, room)
  }
  halves <- radius * pmax(nodes$size, 0.4)
  c(fit_to_region(xy, max(halves), region, arrangement == "layered"),
    list(half_width = halves, half_height = halves))
}

# Returns a remark on the names left out.
draw_dots <- function(nodes, edges, dots, region) {
  size <- length(nodes$name)
  degree <- tabulate(c(edges$from, edges$to), size)
  # Among equals, names are taken from all over the graph rather than from its first nodes.
  scatter <- (seq_len(size) * golden_angle) %% (2 * pi)
  chosen <- utils::head(order(-nodes$priority, -degree, scatter), max_dot_names)
  tags <- place_dot_names(nodes$label[chosen], rows_of(dots, chosen), region)
  nodes$lwd <- nodes$lwd / 2
  draw_node_shapes(dots, nodes)
  draw_tags(tags)
  # A name's own dot is marked, to tell it from the others nearby.
  named <- chosen[!is.na(tags$x)]
  graphics::points(dots$x[named], dots$y[named], pch = 16L, cex = 0.45,
                   col = text_colour(nodes$fill[named]))
  shortfall(length(named), size, "names")
}

# Each name in turn takes a free side of its dot. One that finds none gets NA.
place_dot_names <- function(text, dots, region) {
  cex <- min(1.2 * smallest_cex(), 1)
  tags <- new_tags(fit_labels(text, 12 * line_height(cex), cex), cex)
  room <- dot_name_cover * prod(region_size(region))
  taken <- dots
  for (i in seq_along(text)) {
    half <- c(tags$half_width[i], tags$half_height[i])
    away <- half + 1.2 * dots$half_width[i]
    x <- dots$x[i] + c(1, -1, 0, 0) * away[1L]
    y <- dots$y[i] + c(0, 0, 1, -1) * away[2L]
    spot <- which(is_free(x, y, half[1L], half[2L], taken, region))[1L]
    if (is.na(spot)) next
    tags$x[i] <- x[spot]
    tags$y[i] <- y[spot]
    taken <- add_box(taken, x[spot], y[spot], half[1L], half[2L])
    room <- room - 4 * prod(half)
    if (room < 0) break
  }
  tags
}
