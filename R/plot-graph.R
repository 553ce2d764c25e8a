# More lines than this paint the page solid.
max_drawn_edges <- 20000L

# Draws a graph, and returns its layout invisibly.
#
# `nodes` has `name`, and may have `label`, `x` and `y` (used if none is NA; y points up) and the
# columns of node_defaults(). `note` is an extra line in the node, `mark` a badge on it, and nodes
# of high `priority` keep their names when not all fit. `edges` has the indices `from` and `to`, and
# may have the columns of edge_defaults(); `type` is "--", "->" or "<->". `legend` is a list of
# legend_edge() and legend_node(). `layout` is "force", "layered", "circle" or a matrix with a row
# for each node.
draw_graph <- function(nodes, edges, legend = NULL, layout = "force", main = NULL, note = NULL,
                       call = parent.frame()) {
  draw_panels(nodes, list(list(edges = edges)), legend, layout, main, note, call)
}

# Several graphs on the same nodes, in one layout and over one legend. A panel has `edges`, and may
# have a `title` and `nodes`: the columns in which its nodes differ from the shared ones.
draw_panels <- function(nodes, panels, legend = NULL, layout = "force", main = NULL, note = NULL,
                        call = parent.frame()) {
  check_title(main, call)
  size <- length(nodes[["name"]])
  check_limit(size, "plot_nodes", "Draw a part of the graph.", call)
  nodes <- with_defaults(nodes, c(node_defaults(), list(label = nodes[["name"]])), size)
  total <- max(vapply(panels, function(panel) length(panel$edges[["from"]]), 1L))
  panels <- lapply(panels, complete_panel, nodes, thinning(total))
  legend <- lapply(legend, lapply, thin_key, thinning(total))
  if (total > max_drawn_edges) {
    note <- c(note, sprintf(
      "Only %s of the %s edges are drawn, the widest first.",
      format_count(max_drawn_edges), format_count(total)
    ))
  }

  edges <- joint_edges(panels)
  stored <- cbind(nodes[["x"]], nodes[["y"]])
  if (is.character(layout) && NCOL(stored) == 2L && all(is.finite(stored))) {
    layout <- stored
  }
  if (is.character(layout)) {
    check_choice(layout, c("force", "layered", "circle"), call = call)
    xy <- if (size > 0L) graph_layout(size, edges, layout) else matrix(0, 0L, 2L)
  } else {
    xy <- as_positions(layout, nodes$name, call)
  }
  arrangement <- if (is.character(layout) && layout != "circle") layout else "fixed"

  # Each node has room for its longest note.
  for (panel in panels) {
    longer <- nchar(panel$nodes$note, "bytes") > nchar(nodes$note, "bytes")
    nodes$note[longer] <- panel$nodes$note[longer]
  }
  text <- lapply(panels, function(panel) c(panel$title, panel$nodes$note, panel$edges$label))
  xy <- draw_canvas(
    function(region) {
      if (size > 0L) paint_panels(nodes, edges, panels, xy, arrangement, region) else xy
    },
    c(nodes$label, unlist(text)), main, legend, note
  )
  dimnames(xy) <- list(nodes$name, c("x", "y"))
  invisible(xy)
}

complete_panel <- function(panel, nodes, thinning) {
  edges <- with_defaults(panel$edges, edge_defaults(), length(panel$edges[["from"]]))
  edges <- rows_of(edges, utils::tail(order(edges$width), max_drawn_edges))
  edges$width <- edges$width * thinning
  edges$label[is.na(edges$label)] <- ""
  nodes <- with_defaults(panel$nodes, nodes, length(nodes$name))
  nodes$note[is.na(nodes$note)] <- ""
  list(title = panel$title, nodes = nodes, edges = edges)
}

# The edges of all panels, each at its widest, to lay the nodes out by.
joint_edges <- function(panels) {
  parts <- lapply(panels, function(panel) panel$edges[c("from", "to", "type", "width")])
  edges <- do.call(Map, c(list(c), parts))
  edges <- rows_of(edges, order(edges$width))
  rows_of(edges, !duplicated(paste(edges$from, edges$type, edges$to), fromLast = TRUE))
}

with_defaults <- function(columns, defaults, size) {
  columns <- as.list(columns)
  columns <- columns[!vapply(columns, is.null, NA)]
  lapply(c(columns, defaults[setdiff(names(defaults), names(columns))]), rep_len, size)
}

check_title <- function(main, call) {
  if (!is.null(main) && !identical(main, "")) check_string(main, call = call)
}

# A user's layout. Row names, if there are any, say which node each row is for.
as_positions <- function(layout, names, call) {
  xy <- if (is.data.frame(layout)) as.matrix(layout) else layout
  if (!is.matrix(xy) || !is.numeric(xy) || ncol(xy) != 2L || !all(is.finite(xy))) {
    abort_input(
      "{.arg layout} must be the name of a layout, or a matrix of finite numbers with two columns.",
      class = "bad_layout", call = call
    )
  }
  rows <- if (is.null(rownames(xy))) seq_len(nrow(xy)) else match(names, rownames(xy))
  if (anyNA(rows)) {
    abort_input(
      "{.arg layout} has no row named {.val {names[is.na(rows)][1L]}}.",
      class = "bad_layout", call = call
    )
  }
  if (length(rows) != length(names)) {
    abort_input(
      "{.arg layout} has {nrow(xy)} row{?s}, but the graph has {length(names)} node{?s}.",
      class = "bad_layout", call = call
    )
  }
  unname(xy[rows, , drop = FALSE])
}

# The more edges there are, the thinner all are drawn, in the legend too.
thinning <- function(edges) {
  max(min((30 / edges)^0.35, 1), 0.25)
}

# Returns where the nodes of the first panel were drawn.
paint_panels <- function(nodes, edges, panels, xy, arrangement, region) {
  cells <- panel_cells(lapply(panels, `[[`, "title"), above_remark(region))
  if (min(region_size(cells[[1L]])) < line_height(smallest_cex())) {
    return(no_room)
  }
  boxes <- place_nodes(nodes, edges, xy, cells[[1L]], arrangement)
  remarks <- Map(function(panel, cell) {
    boxes$x <- boxes$x + cell$left - cells[[1L]]$left
    boxes$y <- boxes$y + cell$top - cells[[1L]]$top
    paint_graph(panel$nodes, panel$edges, boxes, cell)
  }, panels, cells)
  remark <- c(boxes$remark, unlist(utils::head(remarks[lengths(remarks) > 0L], 1L)))
  if (length(remark) > 0L) {
    draw_remark(paste(remark, collapse = " "), region)
  }
  cbind(boxes$x, boxes$y)
}

# Draws the panels' titles, and returns their regions, which are all of one size.
panel_cells <- function(titles, region) {
  count <- length(titles)
  if (count == 1L && is.null(titles[[1L]])) {
    return(list(region))
  }
  # The grid whose cells hold the largest picture that is a little wider than high.
  room <- region_size(region)
  across <- seq_len(count)
  across <- which.max(pmin(room[1L] / across / 1.1, room[2L] / ceiling(count / across)))
  step <- room / c(across, ceiling(count / across))
  cex <- furniture_cex(if (count > 2L) 0.7 else 0.9)
  titles <- fit_labels(vapply(titles, paste, "", collapse = " "), step[1L] - 0.2, cex, font = 2L)
  height <- max(label_size(titles, cex)$height) + canvas_margin
  left <- region$left + (seq_len(count) - 1L) %% across * step[1L]
  top <- region$top - (seq_len(count) - 1L) %/% across * step[2L]
  gap <- min(canvas_margin, step / 20)
  graphics::rect(left + gap / 3, top - step[2L] + gap / 3, left + step[1L] - gap / 3, top - gap / 3,
                 border = condep_colours[["light"]])
  draw_text(left + step[1L] / 2, top - (height + gap) / 2, titles, cex = cex, font = 2L)
  .mapply(list, list(
    left = left + gap, right = left + step[1L] - gap, bottom = top - step[2L] + gap,
    top = top - height - gap / 2
  ), NULL)
}

# Nodes hold their names if there is room, else their numbers, and else they are dots, which have
# no `label`.
place_nodes <- function(nodes, edges, xy, region, arrangement) {
  boxes <- NULL
  if (nrow(xy) <= max_named_nodes) {
    boxes <- place_named_nodes(nodes, edges, xy, region, arrangement)
    if (is.null(boxes) && nrow(xy) <= max_crowded_nodes) {
      boxes <- place_named_nodes(number_nodes(nodes), edges, xy, region, arrangement)
      if (!is.null(boxes)) boxes$remark <- "Nodes are numbered in order; enlarge for names."
    }
  }
  boxes %||% place_dots(nodes, xy, region, arrangement)
}

# Returns a remark on what there was no room for.
paint_graph <- function(nodes, edges, boxes, region) {
  dotted <- is.null(boxes$label)
  if (dotted) edges <- fade_long_edges(edges, boxes, region)
  curves <- route_edges(edges, boxes, region)
  outlines <- c(boxes, list(radius = corner_radius(boxes, nodes$shape)))
  draw_edges(edges, curves, outlines, scale = if (dotted) 0.3 else max(boxes$scale, 0.6))
  if (dotted) {
    return(draw_dots(nodes, edges, boxes, region))
  }
  draw_node_shapes(boxes, nodes)
  label <- with_notes(boxes$label, nodes$note)
  x <- boxes$x + 0.75 * badge_radius(boxes$cex) * nzchar(nodes$mark)
  draw_text(x, boxes$y, label, cex = boxes$cex, col = text_colour(nodes$fill))
  draw_badges(boxes, nodes)
  draw_edge_labels(edges, curves, boxes, region)
}

# The few nodes that matter most keep their names.
number_nodes <- function(nodes) {
  kept <- nodes$priority > 0 & rank(-nodes$priority, ties.method = "first") <= 10L
  nodes$label <- ifelse(kept, as.character(nodes$label), seq_along(kept))
  nodes
}

# Returns a remark if any had to be left out.
draw_edge_labels <- function(edges, curves, boxes, region) {
  if (!any(nzchar(edges$label))) {
    return(NULL)
  }
  tags <- place_edge_labels(edges, curves, boxes, region, max(0.8 * boxes$scale, smallest_cex()))
  draw_tags(tags)
  shortfall(sum(!is.na(tags$x)), length(tags$x), "edge labels")
}
