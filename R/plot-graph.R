# More lines than this paint the page solid.
max_drawn_edges <- 20000L

# Draws every graph of the package, and returns its layout invisibly.
#
# `nodes` has `name`, and may have `label`, `x` and `y` (used if none is NA; y points up) and the
# columns of node_defaults(). `note` is an extra line in the node, and nodes of high `priority`
# keep their names when not all fit. `edges` has the indices `from` and `to`, and may have the
# columns of edge_defaults(); `type` is "--", "->" or "<->". `legend` is a list of legend_edge()
# and legend_node(). `layout` is "force", "layered", "circle" or a matrix with a row for each node.
draw_graph <- function(nodes, edges, legend = NULL, layout = "force", main = NULL, note = NULL,
                       call = parent.frame()) {
  check_title(main, call)
  size <- length(nodes[["name"]])
  check_limit(size, "plot_nodes", "Draw a part of the graph.", call)
  nodes <- with_defaults(nodes, c(node_defaults(), list(label = nodes[["name"]])), size)
  edges <- with_defaults(edges, edge_defaults(), length(edges[["from"]]))
  total <- length(edges$from)
  edges <- rows_of(edges, utils::tail(order(edges$width), max_drawn_edges))
  if (total > max_drawn_edges) {
    note <- c(note, sprintf(
      "Only %s of the %s edges are drawn, the widest first.",
      format_count(max_drawn_edges), format_count(total)
    ))
  }

  edges$width <- edges$width * thinning(total)
  edges$label[is.na(edges$label)] <- ""
  legend <- lapply(legend, lapply, thin_key, thinning(total))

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

  xy <- draw_canvas(
    function(region) if (size > 0L) paint_graph(nodes, edges, xy, arrangement, region) else xy,
    c(nodes$label, nodes$note, edges$label), main, legend, note
  )
  dimnames(xy) <- list(nodes$name, c("x", "y"))
  invisible(xy)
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

# Returns where the nodes were drawn. Nodes hold their names if there is room, else their numbers,
# and else they are dots.
paint_graph <- function(nodes, edges, xy, arrangement, region) {
  inner <- above_remark(region)
  remark <- NULL
  boxes <- NULL
  if (nrow(xy) <= max_named_nodes) {
    boxes <- place_named_nodes(nodes, xy, inner, arrangement)
    if (is.null(boxes)) {
      boxes <- place_named_nodes(number_nodes(nodes), xy, inner, arrangement)
      remark <- "Nodes are numbered in order; enlarge for names."
    }
  }
  dotted <- is.null(boxes)
  boxes <- boxes %||% place_dots(xy, inner, arrangement)
  curves <- route_edges(edges, boxes, inner)
  outlines <- c(boxes, list(radius = corner_radius(boxes, nodes$shape)))
  draw_edges(edges, curves, outlines, scale = if (dotted) 0.3 else max(boxes$cex, 0.5))

  if (dotted) {
    remark <- draw_dots(nodes, edges, boxes, inner)
  } else {
    draw_node_shapes(boxes, nodes)
    draw_text(boxes$x, boxes$y, boxes$label, cex = boxes$cex, col = text_colour(nodes$fill))
    remark <- c(remark, draw_edge_labels(edges, curves, boxes, inner))
  }
  if (!is.null(remark)) {
    draw_remark(paste(remark, collapse = " "), region)
  }
  cbind(boxes$x, boxes$y)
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
  tags <- place_edge_labels(edges, curves, boxes, region, max(0.8 * boxes$cex, smallest_cex()))
  draw_tags(tags)
  shortfall(sum(!is.na(tags$x)), length(tags$x), "edge labels")
}
