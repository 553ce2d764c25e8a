# The history of a search. It makes many moves with one refit, so the figures of single steps are
# left out of the fit and worked out when ggm_steps() asks for them.

search_reason <- "promised a better score"

# A refit for each step takes minutes beyond this.
most_replayed_variables <- 200L

search_steps <- function(found, size) {
  count <- length(found$adds)
  change <- 2 * found$adds - 1
  edges <- nrow(found$estimate$edges) - sum(change) + cumsum(change)
  unknown <- rep(NA_real_, count)
  new_steps(
    found$pairs,
    action = c("drop", "add")[found$adds + 1L], pcor = unknown, accepted = rep(TRUE, count),
    reason = rep(search_reason, count), deviance = unknown, df = choose(size, 2) - edges,
    step_deviance = unknown
  )
}

# The steps of any fit, with the figures of those that a search made. These always come first.
measure_search_steps <- function(fit, call = parent.frame()) {
  steps <- fit$steps
  searched <- which(steps$reason == search_reason)
  if (length(searched) == 0L) {
    return(steps)
  }
  if (length(fit$moments$variables) > most_replayed_variables) {
    inform_data(
      c(
        paste(
          "Above", most_replayed_variables,
          "variables the steps of a search are listed without their figures."
        ),
        i = "`ggm_at()` fits the graph after any one step."
      ),
      class = "unmeasured_steps"
    )
    return(steps)
  }
  control <- run_control(frame = call)
  pairs <- cbind(steps$from, steps$to)[searched, , drop = FALSE]
  effects <- replay_cpp(fit$moments, ggm_at(fit, 0)$edges, pairs, control)
  check_estimate(effects, fit$moments, call)
  if (any(effects$adds != (steps$action[searched] == "add"))) abort_damaged_result(control)
  steps$pcor[searched] <- effects$pcor
  steps$deviance[searched] <- pmax(finite_or_na(effects$deviance), 0)
  steps$step_deviance[searched] <- effects$step_deviance
  steps
}
