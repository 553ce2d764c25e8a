# Nodes as dots, for a graph too large to write inside them. A few get a name alongside.

max_dot_names <- 100L

# The share of the region that the names may hide.
dot_name_cover <- 0.02

place_dots <- function(nodes, xy, region, arrangement) {
  room <- region_size(region)
  spacing <- sqrt(prod(room) / nrow(xy))
  radius <- min(max(0.14 * spacing, 0.012), 0.05)
  # A dot holds the number of its group if such dots leave room for the edges.
  holds_mark <- any(nzchar(nodes$mark)) && spacing > 3.5 * mark_radius()
  halves <- if (holds_mark) mark_radius() * pmax(nodes$size, 1) else radius * pmax(nodes$size, 0.4)
  if (arrangement == "force") {
    xy <- spread_crowds(xy, room, most = if (nrow(xy) > max_exact_nodes) 0.5 else 0.25)
  }
  dots <- c(fit_to_region(xy, max(halves), region, arrangement == "layered"),
            list(half_width = halves, half_height = halves))
  parted <- if (holds_mark) separate_boxes(dots, region, 0, c(Inf, Inf))
  c(parted %||% dots, list(holds_mark = rep(holds_mark, nrow(xy))))
}

mark_radius <- function() 0.6 * line_height(smallest_cex())

# Long edges fade, or they would paint over the clusters that the short ones make.
fade_long_edges <- function(edges, dots, region) {
  if (length(edges$from) > max_routed_edges) {
    span <- edge_lengths(cbind(dots$x, dots$y), edges$from, edges$to)
    edges$colour <- tint(edges$colour, pmax(pmin(0.06 * max(region_size(region)) / span, 1), 0.25))
    edges <- rows_of(edges, order(-span))
  }
  edges
}

# Returns a remark on the names left out.
draw_dots <- function(nodes, edges, dots, region) {
  size <- length(nodes$name)
  degree <- tabulate(c(edges$from, edges$to), size)
  # Among equals, names are taken from all over the graph rather than from its first nodes.
  scatter <- (seq_len(size) * golden_angle) %% (2 * pi)
  chosen <- utils::head(order(-nodes$priority, -degree, scatter), max_dot_names)
  marked <- dots$holds_mark & nzchar(nodes$mark)
  tags <- place_dot_names(nodes$label[chosen], chosen, dots, union(chosen, which(marked)), region)
  # A name's own dot has a heavy outline, to tell it from the others nearby.
  named <- chosen[!is.na(tags$x)]
  nodes$lwd <- replace(nodes$lwd / 2, named, 1.5)
  nodes$border[named] <- "black"
  draw_node_shapes(dots, nodes)
  draw_text(dots$x[marked], dots$y[marked], nodes$mark[marked], text_colour(nodes$fill[marked]),
            smallest_cex())
  draw_tags(tags)
  c(
    shortfall(length(named), size, "names"),
    if (!any(marked) && any(nzchar(nodes$mark))) "The groups' numbers do not fit."
  )
}

# Each name in turn takes a free side of its dot. One that finds none gets NA. The dots
# `kept` are not covered.
place_dot_names <- function(text, own, dots, kept, region) {
  cex <- min(1.2 * smallest_cex(), 1)
  tags <- new_tags(fit_labels(text, 12 * line_height(cex), cex), cex)
  room <- dot_name_cover * prod(region_size(region))
  taken <- rows_of(dots, kept)
  dots <- rows_of(dots, own)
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
