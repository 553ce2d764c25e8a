#' The edges or nodes of a graph, as a data frame
#'
#' @param x A fit, a bootstrap, a comparison of groups or a DAG.
#' @param ... Passed to methods.
#' @returns A data frame with a row for each edge or node. For the columns see [condep_ggm],
#'   [condep_mgm], [summary.condep_bootstrap()], [mgm_bootstrap()], [ggm_compare()], [as_dag()] and
#'   [dag_bootstrap()].
#' @examples
#' fit <- ggm_prune(video_cor, n = 63)
#' edge_table(fit)
#' node_table(fit)
#' @export
edge_table <- function(x, ...) UseMethod("edge_table")

#' @rdname edge_table
#' @export
node_table <- function(x, ...) UseMethod("node_table")

#' @export
edge_table.default <- function(x, ...) {
  abort_argument(x, "a fit, a bootstrap or a DAG", "x", environment())
}

#' @export
node_table.default <- edge_table.default
