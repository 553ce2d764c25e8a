#' Fit a given Gaussian graph
#'
#' Finds the maximum-likelihood correlation matrix under which two variables without an edge are
#' independent given all the others. To find the graph from the data, use [ggm_select()].
#'
#' The estimate equals the sample correlations on the edges, and its inverse is zero elsewhere. A
#' chordal graph has a closed form. Others are fitted one node at a time, and by Newton's method
#' where nearly collinear columns make that slow, until those equations hold to about `1e-10` or to
#' the limit of rounding. A fit that cannot get there is an error.
#'
#' A sparse graph can be fitted to fewer rows than columns; its deviance is then `NA`.
#'
#' @inheritParams partial_cor
#' @param n The number of observations behind a correlation or covariance matrix.
#' @param graph The edges: an igraph, a from/to table, an adjacency matrix with names, another fit,
#'   or a formula of cliques such as `~ a:b:c + c:d`. Direction is ignored, and a variable that is
#'   not named has no edges. `NULL` is the complete graph and `~ 1` the empty one.
#' @param drop_edges Edges to leave out, in any form that `graph` takes.
#' @returns A [condep_ggm].
#' @references Dempster (1972). Covariance selection. *Biometrics* 28, 157--175.
#'
#'   Hastie, Tibshirani and Friedman (2009). *The Elements of Statistical Learning*, 2nd edition,
#'   algorithm 17.1.
#' @examples
#' ggm_fit(mtcars[c("mpg", "wt", "hp", "qsec")], ~ mpg:wt:hp + wt:hp:qsec)
#' ggm_fit(video_cor, n = 63, drop_edges = ~ duration:views)
#' @export
ggm_fit <- function(x, graph = NULL, n = NULL, drop_edges = NULL,
                    cor = "pearson", missing = "em", threads = NULL, given = NULL) {
  control <- run_control(threads)
  moments <- as_moments(x, n = n, cor = cor, missing = missing, control = control, given = given)
  edges <- if (!is.null(graph)) variable_pairs(graph, moments$variables)
  dropped <- variable_pairs(drop_edges, moments$variables)
  new_ggm(moments, fit_graph(moments, edges, dropped, control))
}

# `edges` is NULL for the complete graph. `start` is the fitted matrix of a similar graph.
fit_graph <- function(moments, edges, dropped, control, start = NULL) {
  check_rank <- if (is.null(edges)) check_full_rank else check_collinear
  check_rank(moments, call = control$frame)
  if (!is.null(edges) && nrow(dropped) > 0L) {
    edges <- edges[!pair_keys(edges) %in% pair_keys(dropped), , drop = FALSE]
  }
  estimate <- fit_graph_cpp(moments, edges %||% dropped, is.null(edges), start, control)
  finish_estimate(check_estimate(estimate, moments, control$frame), moments, control)
}

# Adds to an estimate from the core what its test against the complete graph needs.
finish_estimate <- function(estimate, moments, control) {
  c(estimate[c("edges", "fitted", "precision", "log_det")], list(
    sample_log_det = finite_or_na(moments$log_det),
    test_n = gaps_size(moments, estimate$edges, are_gaps = FALSE, control),
    bartlett = finite_or_na(estimate$bartlett)
  ))
}

# The effective sample size of a test that `pairs` have no edge, or else that only they have one.
gaps_size <- function(moments, pairs, are_gaps, control) {
  if (is.null(moments$pair_n)) {
    return(as.double(moments$n))
  }
  gaps_size_cpp(moments, pairs, are_gaps, control)
}

finite_or_na <- function(values) replace(values, !is.finite(values), NA)

# Words the fitter's failures; anything else passes through.
check_estimate <- function(result, moments, call = parent.frame()) {
  if (!is_failure(result)) {
    return(result)
  }
  if (result$kind == "no_estimate") {
    abort_input(
      c("The data do not determine a fit of this graph: it leaves
         {.val {moments$variables[result$indices]}} no variance of its own.",
        i = "{format_count(moments$n)} rows allow only a sparser graph, or one without columns that
             repeat others. {.fn ggm_select} finds a graph that they support."),
      class = "no_estimate", call = call
    )
  }
  abort_input(
    c("The fit did not converge, because some columns are too nearly collinear.",
      i = "The closest pair is {.val {closest_pair(moments)}}. Leave out a near-copy."),
    class = "no_convergence", call = call
  )
}

closest_pair <- function(moments) {
  closeness <- abs(moments$cor) * upper.tri(moments$cor)
  moments$variables[arrayInd(which.max(closeness), dim(closeness))]
}
