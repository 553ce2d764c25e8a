#' Draw a fitted graph
#'
#' Each edge is a partial correlation: solid blue if it is positive, dashed vermillion if it is
#' negative, and wider the stronger it is. The colours stay distinct for colour-blind readers.
#'
#' The same fit always gives the same picture. Names are wrapped and scaled so that none overlaps
#' another. If the figure is too small for them, the nodes are numbered as the rows of
#' [node_table()], or in a very large graph drawn as dots, and the figure says so.
#'
#' @section Drawing with ggraph:
#' `igraph::as.igraph(fit)` has the edge attributes `pcor`, `strength` and `distance`, so ggraph
#' takes it as it is:
#'
#' ```r
#' library(ggraph)
#' ggraph(igraph::as.igraph(fit), layout = "stress") +
#'   geom_edge_link(aes(edge_width = strength, edge_colour = pcor > 0)) +
#'   geom_node_label(aes(label = name))
#' ```
#'
#' @section Japanese and other scripts:
#' Screen devices, [png()], [svg()] and [cairo_pdf()] use the fonts of your system. On [pdf()],
#' whose own fonts are Western, condep switches to a standard Japanese, Chinese or Korean font that
#' the PDF viewer supplies. Use [cairo_pdf()] for a file that carries its fonts with it.
#'
#' @param x A fit, from [ggm_select()], [ggm_prune()] or [ggm_fit()].
#' @param ... Not used.
#' @param layout `"force"` puts strongly linked variables close together, and `"circle"` keeps the
#'   order of the columns. Or a matrix of x and y with a row for each variable, such as the value of
#'   an earlier `plot()`, to compare two fits. Nodes that would overlap are moved apart.
#' @param edge_labels Whether to write the partial correlations on the edges. By default they are
#'   written on a graph of up to 15 edges.
#' @param labels Text to show in place of the names: one string for each variable, or a named vector
#'   for some of them.
#' @param groups A group for each variable, in order or by name, or a named list with the variables
#'   of each group. Nodes are coloured by group; there may be up to seven.
#' @param min_pcor Edges weaker than this are left out of the picture, which says how many.
#' @param main A title.
#' @param which A fit to rows in time order has two graphs: `"same_time"`, and `"lagged"` with an
#'   arrow for each row of [lag_table()]. By default both are drawn, in the same positions.
#' @returns Invisibly, a matrix of the nodes' positions.
#' @references
#' Fruchterman, T. M. J. and Reingold, E. M. (1991). Graph drawing by force-directed placement.
#' *Software: Practice and Experience*, 21, 1129-1164.
#' @examples
#' fit <- ggm_prune(video_cor, n = 63)
#' positions <- plot(fit)
#'
#' # Another fit in the same positions
#' plot(
#'   ggm_prune(video_cor_normal, n = 63),
#'   layout = positions, labels = c(duration = "length of the video"),
#'   groups = list(reactions = c("comments", "likes", "dislikes")), main = "Normal scores"
#' )
#' @export
plot.condep_ggm <- function(x, ..., layout = "force", edge_labels = NULL, labels = NULL,
                            groups = NULL, min_pcor = 0, main = NULL,
                            which = c("both", "same_time", "lagged")) {
  check_dots_empty(...)
  if (is.character(layout)) check_choice(layout, c("force", "circle"))
  if (!is.null(edge_labels)) check_flag(edge_labels)
  check_number(min_pcor, min = 0, max = 1)
  which <- check_choice(which, c("both", "same_time", "lagged"))
  check_title(main, environment())
  variables <- node_table(x)$node
  labels <- per_node(labels, variables, "labels")
  groups <- group_fills(groups, variables)
  labels <- ifelse(is.na(labels), variables, labels)
  look <- list(
    nodes = list(name = variables, label = labels, fill = groups$fill),
    legend = groups$legend, edge_labels = edge_labels, least = min_pcor, call = environment()
  )
  table <- edge_table(x)
  same_time <- list(from = table$from, to = table$to, size = table$pcor, type = "--")
  if (which == "lagged") {
    check_has_time(x$moments)
    return(draw_lagged_edges(lag_table(x), look, layout, main))
  }
  if (which == "same_time" || is.null(x$moments$time)) {
    return(draw_signed_edges(same_time, look, layout, main, "Edges are partial correlations."))
  }
  is_wide <- graphics::par("fin")[1L] > 1.25 * graphics::par("fin")[2L]
  # In a grid of the user's own, the two take the next two places.
  if (all(graphics::par("mfrow") == 1L)) local_plot(mfrow = if (is_wide) 1:2 else 2:1)
  titles <- c("Same time", "Over time")
  if (isTRUE(nzchar(main))) titles <- paste0(main, ": ", tolower(titles))
  layout <- time_layout(layout, table, lag_table(x), variables)
  drawn <- draw_signed_edges(
    same_time, look, layout, titles[1L], "Edges are partial correlations, given earlier times."
  )
  draw_lagged_edges(lag_table(x), look, layout, titles[2L])
  invisible(drawn)
}

# One layout for both graphs, from the edges of both.
time_layout <- function(layout, edges, lagged, variables) {
  if (!identical(layout, "force")) {
    return(layout)
  }
  lagged <- lagged[lagged$from != lagged$to, ]
  both <- list(
    from = match(c(edges$from, lagged$from), variables),
    to = match(c(edges$to, lagged$to), variables),
    width = pcor_width(c(edges$pcor, lagged$estimate), 1)
  )
  graph_layout(length(variables), with_defaults(both, edge_defaults(), length(both$from)), layout)
}

draw_lagged_edges <- function(lagged, look, layout, main) {
  lagged <- lagged[order(-abs(lagged$estimate)), ]
  has_lags <- any(lagged$lag > 1L)
  lagged <- lagged[!duplicated(lagged[c("from", "to")]), ]
  suffix <- ifelse(lagged$lag > 1L, sprintf(", lag %d", lagged$lag), "")
  is_own <- lagged$from == lagged$to
  own <- paste0(sprintf("%.2f", lagged$estimate), suffix)[is_own]
  look$nodes$note <- c(own, "")[match(look$nodes$name, lagged$to[is_own], length(own) + 1L)]
  edges <- list(from = lagged$from, to = lagged$to, size = lagged$estimate, suffix = suffix)
  edges <- c(rows_of(edges, !is_own), type = "->")
  meaning <- paste(
    "Slopes on earlier values; in brackets, on the node's own.",
    if (has_lags) "Each pair has its strongest lag."
  )
  draw_signed_edges(edges, look, layout, main, meaning, "No variable predicts another.")
}

# `edges` has `from` and `to` by name, a signed `size`, a `type`, and perhaps a `suffix` for labels.
draw_signed_edges <- function(edges, look, layout, main, meaning,
                              none = "The model has no edges.") {
  shown <- abs(edges$size) >= look$least
  size <- edges$size[shown]
  strongest <- max(abs(size), least_full_pcor)
  is_labelled <- look$edge_labels %||% (length(size) <= max_labelled_edges)
  draw_graph(
    nodes = look$nodes,
    edges = list(
      from = match(edges$from[shown], look$nodes$name),
      to = match(edges$to[shown], look$nodes$name),
      type = edges$type, colour = pcor_colour(size, strongest), lty = sign_lty(size),
      width = pcor_width(size, strongest),
      label = if (is_labelled) paste0(sprintf("%.2f", size), edges$suffix[shown])
    ),
    legend = c(pcor_legend(size, strongest), list(look$legend)), layout = layout, main = main,
    note = c(if (length(shown) == 0L) none, edges_note(shown, look, meaning)), call = look$call
  )
}

max_labelled_edges <- 15L

# The strongest edge gets the full width, unless all are weaker than this and should look it.
least_full_pcor <- 0.3

pcor_width <- function(pcor, strongest) {
  0.5 + 6.5 * abs(pcor) / strongest
}

# Weak edges fade, so that they do not hide the strong ones.
pcor_colour <- function(pcor, strongest) {
  tint(sign_colour(pcor), pmin(0.3 + 1.8 * abs(pcor) / strongest, 1))
}

# Dashes keep the sign in a black-and-white print.
sign_lty <- function(x) {
  ifelse(x < 0, "31", "solid")
}

pcor_legend <- function(pcor, strongest) {
  if (length(pcor) == 0L) {
    return(NULL)
  }
  signs <- c(positive = 1, negative = -1)[c(any(pcor >= 0), any(pcor < 0))]
  sizes <- unique(signif(max(abs(pcor)) * c(0.25, 0.6, 1), 1L))
  sizes <- sizes[sizes >= 0.01]
  list(
    legend_edge(names(signs), sign_colour(signs), 3, sign_lty(signs)),
    legend_edge(sprintf("%g", sizes), condep_colours[["grey"]], pcor_width(sizes, strongest))
  )
}

edges_note <- function(shown, look, meaning) {
  if (!all(shown)) {
    sprintf(
      "%s Not shown: %s of %s, weaker than %g.", meaning,
      format_count(sum(!shown)), format_count(length(shown)), look$least
    )
  } else if (length(shown) > 0L || any(nzchar(look$nodes$note))) {
    meaning
  }
}
