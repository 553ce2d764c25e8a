#' A fitted Gaussian graph
#'
#' [ggm_fit()], [ggm_prune()] and [ggm_select()] return an object of class `condep_ggm`. It is plain
#' R data, which `saveRDS()` keeps; read it with these functions.
#'
#' @param x,object A fit.
#' @param groups Groups of the variables: a value for each, in order or by name; a named list with
#'   the variables of each group; or a result of [ggm_communities()].
#' @param ... Must be empty.
#' @returns
#' * `edge_table()`: a row for each edge, with `from`, `to`, the fitted partial correlation `pcor`
#'   and the sample correlation `cor`.
#' * `node_table()`: a row for each `node`, with its `degree`, `strength` (the sum of its absolute
#'   partial correlations), `expected_influence` (their signed sum) and `r_squared` (the share of
#'   its variance that its neighbours explain). With `groups` it also has `bridge_strength` and
#'   `bridge_influence`, the same two sums over the edges to other groups (Jones, Ma and McNally
#'   2021). They are `NA` for a variable in no group, and edges to it do not count.
#' * `fitted()`: the fitted correlation matrix. `residuals()`: the sample correlation matrix minus
#'   the fitted one.
#' * `igraph::as.igraph()`: a graph with the edge attributes `pcor`, `strength` (its absolute value)
#'   and `distance` (1 / strength). It has no `weight`, which igraph would read as a distance.
#' @seealso [summary.condep_ggm()], [plot.condep_ggm()], [coef.condep_ggm()],
#'   [anova.condep_ggm()], [simulate.condep_ggm()], [partial_cor()] and [ggm_steps()].
#' @references Jones, Ma and McNally (2021). Bridge centrality: a network approach to understanding
#'   comorbidity. *Multivariate Behavioral Research* 56, 353--367.
#' @examples
#' fit <- ggm_prune(video_cor, n = 63)
#' edge_table(fit)
#' node_table(fit)
#' round(residuals(fit), 3)
#' igraph::as.igraph(fit)
#' @name condep_ggm
NULL

# `estimate` comes from finish_estimate(). `procedure` is what a bootstrap repeats: its
# `name` is "given", "edited", "prune" or "select", and the rest are its options.
new_ggm <- function(moments, estimate, procedure = list(name = "given"), steps = no_steps) {
  fields <- c(estimate, list(moments = moments, procedure = procedure, steps = steps))
  new_result(fields, "condep_ggm")
}

check_fit <- function(fit, arg = rlang::caller_arg(fit), call = parent.frame()) {
  if (inherits(fit, "condep_mgm")) {
    abort_input(
      c("{.arg {arg}} is a mixed graph, and this function needs a Gaussian one.",
        i = "{.code ?condep_mgm} lists what reads it; {.fn mgm_bootstrap} resamples it."),
      class = "argument", call = call
    )
  }
  if (!inherits(fit, "condep_ggm")) {
    abort_argument(fit, "a fit from ggm_fit(), ggm_prune() or ggm_select()", arg, call)
  }
  fit
}

# The fitted partial correlation of each pair of positions.
pair_partial_cor <- function(fit, pairs = fit$edges, control = run_control()) {
  pair_partial_cor_cpp(fit$precision, pairs, control)
}

ggm_partial_cor <- function(fit, control) {
  pcor <- pair_partial_cor(fit, control = control)
  partial <- diag(nrow(fit$precision))
  dimnames(partial) <- dimnames(fit$precision)
  partial[fit$edges] <- partial[fit$edges[, 2:1, drop = FALSE]] <- pcor
  partial
}

#' @rdname condep_ggm
#' @export
edge_table.condep_ggm <- function(x, ...) {
  check_dots_empty(...)
  x <- result_fields(x)
  variables <- x$moments$variables
  new_table(list(
    from = variables[x$edges[, 1]], to = variables[x$edges[, 2]],
    pcor = pair_partial_cor(x), cor = x$moments$cor[x$edges]
  ))
}

#' @rdname condep_ggm
#' @export
node_table.condep_ggm <- function(x, groups = NULL, ...) {
  check_dots_empty(...)
  x <- result_fields(x)
  variables <- rlang::duplicate(x$moments$variables)
  size <- length(variables)
  pcor <- pair_partial_cor(x)
  columns <- list(
    node = variables, degree = tabulate(x$edges, size),
    strength = node_sums(abs(pcor), x$edges, size),
    expected_influence = node_sums(pcor, x$edges, size),
    r_squared = pmax(1 - 1 / diag(x$precision, names = FALSE), 0)
  )
  new_table(c(columns, bridge_columns(groups, variables, x$edges, pcor)))
}

#' @rdname condep_ggm
#' @importFrom stats fitted
#' @export
fitted.condep_ggm <- function(object, ...) {
  check_dots_empty(...)
  object$fitted
}

#' @rdname condep_ggm
#' @importFrom stats residuals
#' @export
residuals.condep_ggm <- function(object, ...) {
  check_dots_empty(...)
  fit <- result_fields(object)
  fit$moments$cor - fit$fitted
}

#' @rdname condep_ggm
#' @exportS3Method igraph::as.igraph
as.igraph.condep_ggm <- function(x, ...) {
  check_dots_empty(...)
  pcor <- pair_partial_cor(x)
  new_igraph(
    list(name = x$moments$variables), t(x$edges),
    list(pcor = pcor, strength = abs(pcor), distance = 1 / abs(pcor))
  )
}
