#' Draw a graph of numbers and categories
#'
#' The shape of a node shows its kind, and a two-level node names its higher level. An edge is wider
#' the stronger it is: solid blue if it is positive, dashed vermillion if it is negative, and dotted
#' grey at a category, where it has no sign.
#'
#' An edge that differs from level to level has a letter, and a line under the picture says which
#' levels go with what. A taller figure has room for more of these lines, and
#' [edge_table()][condep_mgm] has them all.
#'
#' @param x A result of [mgm_select()].
#' @inheritDotParams plot.condep_ggm -x -main -which
#' @param patterns The most edges to explain under the picture, strongest first; up to 26.
#' @param main A title.
#' @returns Invisibly, a matrix of the nodes' positions.
#' @examples
#' plot(mgm_select(Titanic))
#' plot(mgm_select(iris), patterns = 0, layout = "circle")
#' @export
plot.condep_mgm <- function(x, ..., patterns = NULL, main = NULL) {
  fit <- result_fields(x)
  look <- network_look(fit$table$names, ...)
  patterns <- if (is.null(patterns)) {
    min(floor(patterns_per_inch * graphics::par("fin")[2L]), length(letters))
  } else {
    check_count(patterns, min = 0, max = length(letters))
  }
  nodes <- mixed_nodes(fit)
  shapes <- kind_shapes[names(kind_shapes) %in% nodes$kind]
  look$nodes$shape <- unname(shapes[nodes$kind])
  look$nodes$note <- ifelse(nodes$kind == "two-level", vapply(nodes$labels, `[`, "", 2L), "")
  look$legend <- c(look$legend, list(legend_node(names(shapes), shape = unname(shapes))))

  edges <- edge_table(x)
  ranked <- order(-edges$strength)
  by_level <- ranked[edges$df[ranked] > 1L & edges$strength[ranked] >= look$least]
  keyed <- utils::head(by_level, patterns)
  tags <- sprintf("(%s)", letters[seq_along(keyed)])
  panel <- list(
    from = edges$from, to = edges$to, size = edges$strength * ifelse(edges$sign %in% -1, -1, 1),
    unsigned = is.na(edges$sign), tag = replace(character(nrow(edges)), keyed, tags)
  )
  meaning <- c(
    "Edges are strengths from 0 to 1, with the other variables held fixed.",
    if (any(nodes$kind == "two-level")) "In brackets: the higher of two levels.",
    sprintf("\n%s %s", tags, edges$pattern[keyed]),
    if (length(keyed) %in% seq_len(max(length(by_level) - 1L, 0L))) {
      paste("\nedge_table() explains", format_count(length(by_level) - length(keyed)), "more.")
    }
  )
  draw_networks(look, list(panel), main, meaning)
}

# Their lines then take about a third of the figure's height.
patterns_per_inch <- 1.8
