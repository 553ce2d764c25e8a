#' Drop or add one edge by hand
#'
#' Refits the model with one edge fewer or more. The step is always taken. Its two tests, against
#' the model before and against the complete graph, are printed with the fit and become the last
#' row of [ggm_steps()].
#'
#' @inheritParams ggm_steps
#' @param from,to The names of the two variables, in either order.
#' @returns A [condep_ggm].
#' @inherit ggm_prune references
#' @examples
#' full <- ggm_fit(video_cor, n = 63)
#' smaller <- ggm_drop(full, "duration", "views")
#' smaller
#' ggm_steps(ggm_add(smaller, "duration", "views"))
#' @export
ggm_drop <- function(fit, from, to) {
  fit <- result_fields(check_fit(fit))
  pair <- edited_pair(fit, from, to, has_edge = TRUE)
  estimate <- fit_graph(fit$moments, fit$edges, pair, run_control(), start = fit$fitted)
  record_edit(fit, estimate, pair, "drop")
}

#' @rdname ggm_drop
#' @export
ggm_add <- function(fit, from, to) {
  fit <- result_fields(check_fit(fit))
  pair <- edited_pair(fit, from, to, has_edge = FALSE)
  edges <- rbind(fit$edges, pair)
  estimate <- fit_graph(fit$moments, edges, no_pairs, run_control(), start = fit$fitted)
  record_edit(fit, estimate, pair, "add")
}

edited_pair <- function(fit, from, to, has_edge, call = parent.frame()) {
  variables <- fit$moments$variables
  ends <- c(
    match_names(check_string(from, call = call), variables, "from", call = call),
    match_names(check_string(to, call = call), variables, "to", call = call)
  )
  if (ends[1] == ends[2]) {
    abort_input("{.arg from} and {.arg to} are both {.val {from}}.", "self_loop", call)
  }
  if (any(fit$edges[, 1] == min(ends) & fit$edges[, 2] == max(ends)) != has_edge) {
    abort_input(
      "There is {if (has_edge) 'no' else 'already an'} edge between {.val {from}} and {.val {to}}.",
      class = if (has_edge) "no_edge" else "edge_exists", call = call
    )
  }
  `dim<-`(c(min(ends), max(ends)), 1:2)
}

record_edit <- function(before, estimate, pair, action) {
  after <- c(estimate, list(moments = before$moments))
  steps <- before$steps
  step <- new_steps(
    pair, action,
    pcor = pair_partial_cor(if (action == "drop") before else after, pair),
    accepted = TRUE, reason = "by hand", deviance = fit_deviance(after), df = fit_df(after),
    step_deviance = nested_deviance(before, after, pair),
    start_p_value = if (!is.null(steps$start_p_value)) NA
  )
  for (k in seq_along(steps)) steps[[k]] <- c(steps[[k]], step[[k]])
  new_ggm(before$moments, estimate, list(name = "edited"), steps)
}
