#' How stable is a Gaussian graph?
#'
#' Draws new samples, and on each repeats all that made the fit: the correlations, the treatment of
#' missing values, and the selection or pruning with the same options. A graph that was given, or
#' edited by hand, stays fixed and only its partial correlations are estimated again. To save time,
#' the search on a resample stops when no single edge improves it, and tries no exchanges.
#'
#' * `"rows"` draws as many rows as the data have, with replacement. It assumes only that rows are
#'   independent.
#' * `"parametric"` draws from the fitted model, and is the only choice for a fit to a matrix. The
#'   samples have the holes of the data, and under `cor = "polychoric"` the same thresholds. It
#'   shows how well the procedure would recover this graph if it were the truth.
#' * `"case_drop"` leaves out from 5% to 75% of the rows, in ten equal steps, to see how few give
#'   much the same graph.
#'
#' A resample of rows holds the noise of the data and its own. So a pair that is not linked is
#' chosen more often than it would be in fresh data, the more so with many columns and few rows.
#' The intervals of degree and strength then lie too high, and the printed result says so.
#'
#' On wide data that makes the resamples useless and slow, so the default there is `"parametric"`.
#' Data are wide if [ggm_select()] had more than three pairs of variables for each row, or if the
#' rows are fewer than twice the variables of the largest regression: a variable with its
#' neighbours, or after [ggm_prune()] all of them.
#'
#' The roles of [dep_data()] carry over. Clusters are drawn or dropped whole, and cannot be drawn
#' from the model; so are the levels of a `given` category that has 50 or more. Counted rows are
#' drawn case by case, without being written out. Each row keeps its weight. With clusters or
#' weights the percentile intervals are widened as Student's t widens a normal one. Of rows in time
#' order, what the earlier rows leave unexplained is drawn, and the lagged edges stay fixed.
#'
#' A resample can fail, as when a column is constant in it or its correlations are singular. The
#' run goes on without it. Failures are counted by cause, with a warning, and printed with the
#' result.
#'
#' `set.seed()` decides the result, whatever the number of threads or workers. See
#' [condep-parallel] to use several machines.
#'
#' @param fit A [condep_ggm].
#' @param times The number of resamples.
#' @param type How to resample. The default is `"rows"`, or `"parametric"` for wide data and for a
#'   fit to a matrix.
#' @inheritParams partial_cor
#' @returns An object of class `condep_bootstrap`. Read it with [summary.condep_bootstrap()],
#'   [edge_table()][summary.condep_bootstrap] and [plot.condep_bootstrap()].
#' @references Efron and Tibshirani (1993). *An Introduction to the Bootstrap*. Chapman and Hall.
#'
#'   Hesterberg (2015). What teachers should know about the bootstrap. *The American Statistician*
#'   69, 371--386.
#'
#'   Epskamp, Borsboom and Fried (2018). Estimating psychological networks and their accuracy: a
#'   tutorial paper. *Behavior Research Methods* 50, 195--212.
#' @examples
#' fit <- ggm_select(dep_data(airquality[1:4], time = TRUE))
#' set.seed(1)
#' boot <- ggm_bootstrap(fit, times = 200, threads = 2)
#' boot
#' plot(boot)
#'
#' ggm_bootstrap(fit, times = 200, type = "case_drop", threads = 2)
#' @export
ggm_bootstrap <- function(fit, times = 1000, type = c("rows", "parametric", "case_drop"),
                          threads = NULL) {
  check_fit(fit)
  times <- check_count(times, min = 2)
  check_limit(times, "resamples")
  check_limit(as.double(times) * nrow(fit$edges), "resampled_edges", "Lower `times`.")
  type <- resampling_type(type, fit)
  control <- run_control(threads)
  job <- bootstrap_job(fit, type, times, control)
  chunks <- map_chunks(
    chunk_ranges(times), bootstrap_chunk, job, control$threads,
    .label = "Resampling"
  )
  if (is_failure(chunks[[1L]])) abort_damaged_result(control)
  draws <- bind_draws(chunks)
  report_failures(draws$failure, type)
  new_result(
    list(fit = fit, type = type, times = times, kept_rows = job$kept_rows, draws = draws),
    "condep_bootstrap"
  )
}

# Resampled rows add about half as many edges again where there are so many pairs for each row
# (bench/studies/bootstrap.R).
wide_pairs_per_row <- 3

# Whether resamples of the rows would be too unlike the data. Each has 63% of the distinct rows.
is_too_wide <- function(fit) {
  n <- fit$moments$n
  size <- length(fit$moments$variables)
  largest_regression <- if (fit$procedure$name == "prune") size else max(tabulate(fit$edges)) + 1
  n < 2 * largest_regression ||
    fit$procedure$name == "select" && choose(size, 2) > wide_pairs_per_row * n
}

resampling_type <- function(type, fit, call = parent.frame()) {
  moments <- fit$moments
  types <- c("rows", "parametric", "case_drop")
  has_clusters <- !is.null(moments$table$roles$cluster)
  if (identical(type, types) && (is.null(moments$table) || is_too_wide(fit) && !has_clusters)) {
    return("parametric")
  }
  type <- check_choice(type, types, call = call)
  if (type != "parametric" && is.null(moments$table)) {
    abort_input(
      c("This fit was made from a matrix, so it has no rows to resample.",
        i = "Use {.code type = \"parametric\"}, or fit the observations."),
      class = "no_rows", call = call
    )
  }
  if (type == "parametric" && has_clusters) {
    abort_input(
      c("The fitted model has independent rows, so samples from it cannot allow for the clusters.",
        i = "Use {.code type = \"rows\"}, which draws whole clusters."),
      class = "role_refused", call = call
    )
  }
  type
}

# A given category with so many levels is people or the like. Rows drawn within each would repeat
# too often.
fewest_drawn_levels <- 50L

# What a resample draws: their `name`, their `count`, and NULL or each row's `cluster`.
resampled_units <- function(moments) {
  table <- moments$table
  cluster <- table$roles$cluster
  name <- "clusters"
  levels <- lengths(table$given$levels)
  if (is.null(cluster) && any(levels >= fewest_drawn_levels)) {
    cluster <- as.integer(table_column(table$given, which.max(levels)))
    name <- paste("levels of", table$given$names[which.max(levels)])
  }
  if (!is.null(cluster)) {
    return(list(name = name, count = length(unique(cluster)), cluster = cluster))
  }
  list(name = if (is.null(table$roles$counts)) "rows" else "cases", count = moments_cases(moments))
}

# All that a worker needs, and no more: it may be sent to another machine.
bootstrap_job <- function(fit, type, times, control) {
  moments <- fit$moments
  job <- list(
    size = length(moments$variables), n = moments$n, method = moments$method, type = type,
    table = moments$table, procedure = fit$procedure, edges = fit$edges
  )
  units <- resampled_units(moments)
  if (type == "parametric") {
    job$model <- gaussian_model_of(fit, control)
    # Pearson's correlations of complete rows can be drawn without the rows.
    # So can normal scores of very many.
    is_plain <- moments$method == "pearson" ||
      moments$method == "normal_scores" && moments$n > limits$expanded_rows$most
    needs_rows <- !is_plain || !is.null(moments$pair_n)
    job["table"] <- list(if (needs_rows) expanded_table(job$table, control$frame))
  } else {
    job$table$roles$cluster <- units$cluster
  }
  if (type == "case_drop") {
    job$kept_rows <- case_drop_rows(units$count, times, control$frame)
  }
  c(job, list(seed = draw_seed()))
}

# The correlations of Gaussian rows from which the fit's method would estimate the fitted ones.
gaussian_model_of <- function(fit, control) {
  if (fit$moments$method != "spearman") {
    return(fit$fitted)
  }
  model <- 2 * sin(pi / 6 * fit$fitted)
  diag(model) <- 1
  if (is.finite(definiteness_cpp(model, control)$log_det)) model else fit$fitted
}

bootstrap_chunk <- function(range, job, threads) {
  bootstrap_cpp(job, range[1], range[2], run_control(threads))
}

# Draws are stored sparsely. Each resample has a `failure` ("" if it worked) and a `count` of edges;
# `edges` and `pcor` list those of every resample in turn.
bind_draws <- function(chunks) {
  if (length(chunks) == 1L) {
    return(chunks[[1L]])
  }
  field <- function(name) lapply(chunks, `[[`, name)
  list(
    failure = unlist(field("failure")), count = unlist(field("count")),
    edges = do.call(rbind, field("edges")), pcor = unlist(field("pcor"))
  )
}

failure_causes <- c(
  constant_column = "a column was constant",
  empty_column = "a column had no values",
  determined = "`given` determined a column",
  no_rows_left = "`given` used up the rows",
  singular = "the correlations were singular",
  unobserved_pair = "two columns had no row in common",
  no_estimate = "the rows were too few for the graph",
  no_convergence = "the fit did not converge"
)

# For example "a column was constant (3)".
describe_failures <- function(failure) {
  counts <- sort(table(failure[nzchar(failure)]), decreasing = TRUE)
  causes <- failure_causes[names(counts)]
  paste0(ifelse(is.na(causes), names(counts), causes), " (", format_count(counts), ")",
    collapse = "; "
  )
}

report_failures <- function(failure, type, call = parent.frame()) {
  failed <- sum(nzchar(failure))
  if (failed == length(failure)) {
    abort_input(
      c("Every resample failed: {describe_failures(failure)}.",
        i = "The rows are too few for so many columns.",
        i = if (type != "parametric") "{.code type = \"parametric\"} draws as many distinct rows."),
      class = "failed_resamples", call = call
    )
  }
  if (failed > 0L) {
    warn_data(
      c("{format_count(failed)} of {format_count(length(failure))} resamples failed:
         {describe_failures(failure)}.",
        i = "The results rest on the others."),
      class = "failed_resamples"
    )
  }
}
