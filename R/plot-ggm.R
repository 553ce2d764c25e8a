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
                            groups = NULL, min_pcor = 0, main = NULL) {
  check_dots_empty(...)
  if (is.character(layout)) check_choice(layout, c("force", "circle"))
  if (!is.null(edge_labels)) check_flag(edge_labels)
  check_number(min_pcor, min = 0, max = 1)
  variables <- node_table(x)$node
  labels <- per_node(labels, variables, "labels")
  groups <- group_fills(groups, variables)
  table <- edge_table(x)
  shown <- abs(table$pcor) >= min_pcor
  pcor <- table$pcor[shown]
  strongest <- max(abs(pcor), least_full_pcor)

  draw_graph(
    nodes = list(
      name = variables, label = ifelse(is.na(labels), variables, labels), fill = groups$fill
    ),
    edges = list(
      from = match(table$from[shown], variables), to = match(table$to[shown], variables),
      colour = pcor_colour(pcor, strongest), lty = sign_lty(pcor),
      width = pcor_width(pcor, strongest),
      label = if (edge_labels %||% (length(pcor) <= max_labelled_edges)) sprintf("%.2f", pcor)
    ),
    legend = c(pcor_legend(pcor, strongest), list(groups$legend)),
    layout = layout, main = main, note = edges_note(shown, min_pcor)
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

edges_note <- function(shown, min_pcor) {
  if (length(shown) == 0L) {
    "The model has no edges."
  } else if (all(shown)) {
    "Edges are partial correlations."
  } else {
    sprintf(
      "Edges are partial correlations. Not shown: %s of %s, weaker than %g.",
      format_count(sum(!shown)), format_count(length(shown)), min_pcor
    )
  }
}
