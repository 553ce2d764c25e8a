#' Draw a fitted graph
#'
#' Each edge is a partial correlation: solid blue if it is positive, dashed vermillion if it is
#' negative, and wider the stronger it is. The colours stay distinct for colour-blind readers.
#'
#' The same fit always gives the same picture. Names are wrapped and scaled so that none overlaps
#' another. If the figure is too small for them, the nodes are numbered as the rows of
#' [node_table()], or beyond 200 nodes drawn as dots, and the figure says so. In a large graph with
#' clear communities, the layout sets these apart. Where nodes are dots, long edges are drawn paler.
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
#' @param groups A group for each variable, in order or by name; a named list with the variables of
#'   each group; or a data frame of `node` and its group. Nodes are coloured by group. With more
#'   than seven groups, each node also bears the number that its group has in the legend.
#' @param min_pcor Edges weaker than this are left out of the picture, which says how many.
#' @param main A title.
#' @param which A fit to rows in time order has two graphs: `"same_time"`, and `"lagged"` with an
#'   arrow for each row of [lag_table()]. By default both are drawn, in the same positions.
#' @param colours The nodes' colours: one for all, or one for each variable, in order or by name.
#'   With `groups`, one for each group.
#' @param sizes The nodes' sizes, as multiples of the usual size: one for all, or one for each
#'   variable, in order or by name. If any is over 3, all are scaled down to make that 3. No name
#'   gets too small to read.
#' @param edge_colours The colours of positive and of negative edges.
#' @param edge_scale The partial correlation that gets the widest line; by default the strongest.
#'   Give two plots the same value, and their widths can be compared.
#' @returns Invisibly, a matrix of the nodes' positions.
#' @references
#' Fruchterman, T. M. J. and Reingold, E. M. (1991). Graph drawing by force-directed placement.
#' *Software: Practice and Experience*, 21, 1129-1164.
#' @examples
#' fit <- ggm_prune(video_cor, n = 63)
#' positions <- plot(fit, edge_scale = 0.8)
#'
#' # Another fit in the same positions and on the same scale
#' plot(
#'   ggm_prune(video_cor_normal, n = 63),
#'   layout = positions, edge_scale = 0.8, labels = c(duration = "length of the video"),
#'   groups = list(reactions = c("comments", "likes", "dislikes")), main = "Normal scores"
#' )
#'
#' plot(fit, colours = c(views = "gold"), sizes = c(views = 1.5), edge_colours = c("black", "red"))
#' @export
plot.condep_ggm <- function(x, ..., layout = "force", edge_labels = NULL, labels = NULL,
                            groups = NULL, min_pcor = 0, main = NULL,
                            which = c("both", "same_time", "lagged"), colours = NULL, sizes = NULL,
                            edge_colours = NULL, edge_scale = NULL) {
  look <- network_look(
    x$moments$variables, ..., layout = layout, edge_labels = edge_labels, labels = labels,
    groups = groups, min_pcor = min_pcor, colours = colours, sizes = sizes,
    edge_colours = edge_colours, edge_scale = edge_scale
  )
  which <- check_choice(which, c("both", "same_time", "lagged"))
  table <- edge_table(x)
  same_time <- list(from = table$from, to = table$to, size = table$pcor)
  if (which == "lagged") {
    check_has_time(x$moments)
  } else if (which == "same_time" || is.null(x$moments$time)) {
    return(draw_networks(look, list(same_time), main, "Edges are partial correlations."))
  }
  lags <- lag_table(x)
  lagged <- lagged_panel(lags, look$nodes$name)
  meaning <- c(
    "Arrows are slopes on earlier values; in brackets, on the node's own.",
    if (any(lags$lag > 1L)) "Each pair has its strongest lag."
  )
  if (which == "lagged") {
    return(draw_networks(look, list(lagged), main, meaning, "No variable predicts another."))
  }
  draw_networks(
    look, list(c(same_time, title = "Same time"), c(lagged, title = "Over time")), main,
    c("Lines are partial correlations, given earlier times.", meaning)
  )
}

lagged_panel <- function(lagged, variables) {
  lagged <- lagged[order(-abs(lagged$estimate)), ]
  lagged <- lagged[!duplicated(lagged[c("from", "to")]), ]
  suffix <- ifelse(lagged$lag > 1L, sprintf(", lag %d", lagged$lag), "")
  is_own <- lagged$from == lagged$to
  own <- paste0(sprintf("%.2f", lagged$estimate), suffix)[is_own]
  note <- c(own, "")[match(variables, lagged$to[is_own], length(own) + 1L)]
  edges <- list(from = lagged$from, to = lagged$to, size = lagged$estimate, suffix = suffix)
  c(rows_of(edges, !is_own), list(type = "->", nodes = list(note = note)))
}
