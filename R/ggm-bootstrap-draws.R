#' The draws of a bootstrap
#'
#' @param x A result of [ggm_bootstrap()].
#' @param what `"edges"` for the partial correlation of every pair of variables, which is 0 where a
#'   resample has no edge. Or a column of [node_table()][condep_ggm], for every variable.
#' @inheritParams summary.condep_bootstrap
#' @returns A matrix with a row for each resample that did not fail, named by its number. A pair's
#'   column is named as in `"a -- b"`.
#' @inherit ggm_bootstrap references
#' @examples
#' set.seed(1)
#' boot <- ggm_bootstrap(ggm_select(swiss), times = 200, threads = 2)
#' hist(as.matrix(boot)[, "Fertility -- Examination"])
#'
#' # How often is each variable the strongest?
#' strength <- as.matrix(boot, what = "strength")
#' table(colnames(strength)[max.col(strength, "first")])
#' @export
as.matrix.condep_bootstrap <- function(x, what = "edges", ..., groups = NULL) {
  check_dots_empty(...)
  what <- check_choice(what, c("edges", node_statistics))
  variables <- x$fit$moments$variables
  if (what == "edges") {
    return(pair_draws(x, x$draws$pcor, variables, environment()))
  }
  check_node_statistic(what, groups, environment())
  named_draws(x, node_draws(x, what, groups, run_control()), variables)
}

named_draws <- function(boot, draws, names) {
  `dimnames<-`(draws, list(which(!nzchar(boot$draws$failure)), names))
}

pair_draws <- function(boot, values, variables, call) {
  pairs <- pair_positions(length(variables))
  draws <- edge_draws(boot, values, pairs, length(variables), call)
  named_draws(boot, draws, paste(variables[pairs[, 1L]], variables[pairs[, 2L]], sep = " -- "))
}

node_statistics <- c(
  "degree", "strength", "expected_influence", "bridge_strength", "bridge_influence"
)

check_node_statistic <- function(what, groups, call) {
  if (startsWith(what, "bridge") && is.null(groups)) {
    abort_input(
      c("A bridge joins two groups of variables, so {.val {what}} needs {.arg groups}.",
        i = "Name your own, or use those of {.fn ggm_communities}."),
      class = "argument", call = call
    )
  }
}

edge_draws <- function(boot, values, pairs, size, call) {
  column <- match(pair_places(boot$draws$edges, size), pair_places(pairs, size))
  filled_draws(boot, resample_of_edges(boot), column, values, nrow(pairs), call)
}

node_draws <- function(boot, statistic, groups, control) {
  in_fit <- fitted_nodes(boot, groups, control$frame)[[statistic]]
  drawn <- resampled_nodes(boot, control, groups)
  draws <- filled_draws(
    boot, drawn$resample, drawn$node, drawn[[statistic]], length(in_fit), control$frame
  )
  draws[, is.na(in_fit)] <- NA
  draws
}

# A row for each resample that worked. Values whose `column` is NA are left out.
filled_draws <- function(boot, resample, column, values, columns, call) {
  check_limit(as.double(successes(boot)) * columns, "dense_draws", call = call)
  row <- cumsum(!nzchar(boot$draws$failure))[resample]
  kept <- !is.na(column)
  draws <- matrix(0, successes(boot), columns)
  draws[cbind(row[kept], column[kept])] <- values[kept]
  draws
}
