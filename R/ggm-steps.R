#' The steps that led to a fit
#'
#' `ggm_steps()` lists every step that was tried, by a search or by hand. `ggm_at()` returns the
#' model as it stood after one of them.
#'
#' @param fit A [condep_ggm].
#' @param step A row number of `ggm_steps(fit)`, or 0 for the model before the first step.
#' @returns `ggm_at()` returns a [condep_ggm]. `ggm_steps()` returns a data frame:
#' * `step`, `action` (`"drop"` or `"add"`), `from` and `to`: what was tried.
#' * `pcor`: the edge's partial correlation in the model that has it.
#' * `accepted` and `reason`: the outcome.
#' * `deviance`, `df` and `p_value`: the plain chi-square test of the tried model against the
#'   complete graph.
#' * `step_deviance` and `step_p_value`: the test of this one edge.
#' * `start_p_value`, after pruning with `drop_edges`: the test against the starting model.
#' @inherit ggm_prune references
#' @examples
#' fit <- ggm_prune(video_cor, n = 63)
#' ggm_steps(fit)
#' edge_table(ggm_at(fit, 2))
#' @export
ggm_steps <- function(fit) {
  steps <- measure_search_steps(check_fit(fit))
  variables <- fit$moments$variables
  columns <- list(
    step = seq_along(steps$from), action = steps$action,
    from = variables[steps$from], to = variables[steps$to], pcor = steps$pcor,
    accepted = steps$accepted, reason = steps$reason,
    deviance = steps$deviance, df = steps$df,
    p_value = deviance_p_value(steps$deviance, steps$df, fit$moments),
    step_deviance = steps$step_deviance, step_p_value = deviance_p_value(steps$step_deviance, 1)
  )
  columns$start_p_value <- steps$start_p_value
  # data.table would sort the fit's own columns in place.
  new_table(rlang::duplicate(columns))
}

#' @rdname ggm_steps
#' @export
ggm_at <- function(fit, step) {
  steps <- check_fit(fit)$steps
  step <- check_count(step, min = 0, max = length(steps$from))
  if (step == length(steps$from)) {
    return(fit)
  }
  # A pair's first later step tells whether it had an edge.
  later <- which(steps$accepted & seq_along(steps$from) > step)
  pairs <- cbind(steps$from[later], steps$to[later])
  is_first <- !duplicated(pair_keys(pairs))
  had_edge <- steps$action[later] == "drop"
  estimate <- fit_graph(
    fit$moments, rbind(fit$edges, pairs[is_first & had_edge, , drop = FALSE]),
    dropped = pairs[is_first & !had_edge, , drop = FALSE], run_control()
  )
  new_ggm(fit$moments, estimate, steps = rows_of(steps, seq_len(step)))
}

# The history that a fit stores: a list of columns. The models are not stored, only their changes.
new_steps <- function(pairs = no_pairs, action = character(), pcor = double(),
                      accepted = logical(), reason = character(), deviance = double(),
                      df = double(), step_deviance = double(), start_p_value = NULL) {
  steps <- list(
    from = pairs[, 1], to = pairs[, 2], action = action, pcor = pcor, accepted = accepted,
    reason = reason, deviance = deviance, df = as.double(df), step_deviance = step_deviance
  )
  steps$start_p_value <- start_p_value
  steps
}

no_steps <- new_steps(matrix(integer(), 0, 2))

# A model without constraints cannot be rejected.
deviance_p_value <- function(deviance, df, moments = NULL) {
  p <- stats::pchisq(deviance, df, lower.tail = FALSE)
  p[which(df == 0 & !is.na(deviance))] <- 1
  replace(p, which(df > 1 & has_few_units(moments)), NA)
}

# With fewer effective clusters, or weighted rows, the statistics of several missing edges rise and
# fall together, and their sum rejects 10% to 17% of true graphs
# (bench/studies/weights-and-clusters.R).
fewest_joint_units <- 20

has_few_units <- function(moments) round(moments$design_df %||% Inf) + 1 < fewest_joint_units
