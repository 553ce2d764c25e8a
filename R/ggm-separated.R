#' Does an undirected graph separate two sets of variables?
#'
#' If every path from `x` to `y` passes through a given variable, the model says that they are
#' independent given those variables. This is the global Markov property.
#'
#' @param graph A fit, or an undirected graph: an igraph, a from/to table, an adjacency matrix with
#'   names, or a formula of cliques such as `~ a:b:c + c:d`.
#' @param x,y Names of variables, one or several for each.
#' @param given Names of the variables to condition on. `NULL` is the empty set.
#' @returns `TRUE` or `FALSE`.
#' @references
#' Lauritzen, S. L. (1996). *Graphical Models*, section 3.2. Oxford University Press.
#' @seealso [ggm_explain()] for what flows along the paths, and [d_separated()] for directed graphs.
#' @examples
#' fit <- ggm_prune(video_cor, n = 63)
#' ggm_separated(fit, "duration", "likes")
#' ggm_separated(fit, "duration", "likes", given = "comments")
#'
#' ggm_separated(~ a:b:c + c:d, c("a", "b"), "d", given = "c")
#' @export
ggm_separated <- function(graph, x, y, given = NULL) {
  if (inherits(graph, "condep_dag") || is.character(graph) && !is.matrix(graph)) {
    abort_input(
      c("{.arg graph} must be a fit or an undirected graph.",
        i = "For a DAG use {.fn d_separated}, or {.fn dag_moral} to make it undirected."),
      class = "argument"
    )
  }
  graph <- as_undirected(graph)
  question <- list(
    x = find_variables(x, graph$nodes), y = find_variables(y, graph$nodes),
    given = find_variables(given, graph$nodes)
  )
  check_question(question, graph$nodes, names(question), environment())
  edges <- list(from = graph$pairs[, 1], to = graph$pairs[, 2])
  dag_value(separated_undirected_cpp(edges, length(graph$nodes), question, run_control()))
}

find_variables <- function(names, variables, arg = rlang::caller_arg(names),
                           call = parent.frame()) {
  unique(match_names(names, variables, arg, call = call))
}
