# The one resampler: what is drawn, the seed, the workers, and failures.

# Runs `times` resamples. `binding` names a function(job, first, last, control) of src/. The job has
# all that a worker needs, and no more: it may be sent to another machine. `advice` is for when all
# fail.
#
# Draws are stored sparsely. Each resample has a `failure` ("" if it worked) and a `count` of edges;
# `edges` and `value` list those of every resample in turn.
resample <- function(binding, job, times, control, advice = NULL) {
  chunks <- resampled_chunks(binding, job, times, control)
  if (is_failure(chunks[[1L]])) abort_damaged_result(control)
  draws <- bind_draws(chunks)
  report_failures(draws$failure, advice, control$frame)
  draws
}

# The number of resamples of a graph with so many `edges`.
check_resamples <- function(times, edges, call = parent.frame()) {
  times <- check_count(times, min = 2, call = call)
  check_limit(times, "resamples", call = call)
  check_limit(as.double(times) * edges, "resampled_edges", "Lower `times`.", call)
  times
}

resampled_chunks <- function(binding, job, times, control) {
  job$seed <- draw_seed()
  map_chunks(
    chunk_ranges(times), resample_chunk, binding, job, control$threads,
    .label = "Resampling", .call = control$frame
  )
}

resample_chunk <- function(range, binding, job, threads) {
  get(binding)(job, range[1], range[2], run_control(threads))
}

# The job of drawing the units of an as_table() with replacement. Of rows in time order, pass what
# the earlier rows leave unexplained.
table_job <- function(table) {
  table$roles$cluster <- resampled_units(table)$cluster
  list(table = table)
}

# The job of estimating as_moments() afresh: from resampled rows, or from rows of the Gaussian
# distribution with the correlations `model`. Moments from a matrix need a model.
moments_job <- function(moments, model = NULL, call = parent.frame()) {
  job <- list(size = length(moments$variables), n = moments$n, method = moments$method)
  if (is.null(model)) {
    return(c(job, table_job(moments$table), type = "rows"))
  }
  # Pearson's correlations of complete rows can be drawn without the rows.
  # So can normal scores of very many.
  is_plain <- moments$method == "pearson" ||
    moments$method == "normal_scores" && moments$n > limits$expanded_rows$most
  table <- if (!is_plain || !is.null(moments$pair_n)) expanded_table(moments$table, call)
  c(job, list(table = table, type = "parametric", model = model))
}

# A given category with so many levels is people or the like. Rows drawn within each would repeat
# too often.
fewest_drawn_levels <- 50L

# What a resample draws: their `name`, their `count`, and NULL or each row's `cluster`.
resampled_units <- function(table) {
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
  list(name = if (is.null(table$roles$counts)) "rows" else "cases", count = table_cases(table))
}

bind_draws <- function(chunks) {
  if (length(chunks) == 1L) {
    return(chunks[[1L]])
  }
  field <- function(name) lapply(chunks, `[[`, name)
  list(
    failure = unlist(field("failure")), count = unlist(field("count")),
    edges = do.call(rbind, field("edges")), value = unlist(field("value"))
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

report_failures <- function(failure, advice, call) {
  failed <- sum(nzchar(failure))
  if (failed == length(failure)) {
    abort_input(
      c("Every resample failed: {describe_failures(failure)}.", advice),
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

# The line of a printed result on its failures.
failure_sentence <- function(failure) {
  if (!any(nzchar(failure))) {
    return("None failed.")
  }
  paste0(format_count(sum(nzchar(failure))), " failed: ", describe_failures(failure), ".")
}

# The number of pairs before those of each `from`, when all are sorted by `from` and then `to`.
pairs_before <- function(size) cumsum(c(0L, rev(seq_len(size - 1L))))

pair_places <- function(pairs, size) (pairs_before(size) - seq_len(size))[pairs[, 1L]] + pairs[, 2L]

# Sums up `draws` whose edges have `from` before `to`, for every pair or for those that the fit's
# `edges` or some resample have: `from`, `to`, `inclusion`, and `conf_low` and `conf_high` of the
# `values`, with 0 for an absent edge. `fitted` and `drawn` are the rows of the fit's and the draws'
# edges.
drawn_pairs <- function(draws, values, variables, edges, conf_level, every_pair, control) {
  size <- length(variables)
  drawn <- pair_places(draws$edges, size)
  fitted <- pair_places(edges, size)
  chosen <- tabulate(drawn, choose(size, 2))
  places <- seq_along(chosen)
  if (!every_pair) {
    places <- which(replace(chosen, fitted, 1L) > 0L)
    row_of <- replace(chosen, places, seq_along(places))
    drawn <- row_of[drawn]
    fitted <- row_of[fitted]
  }
  before <- pairs_before(size)
  from <- findInterval(places - 1L, before)
  total <- sum(!nzchar(draws$failure))
  interval <- sparse_intervals_cpp(values, drawn, rep(total, length(places)), conf_level, control)
  list(
    from = variables[from], to = variables[places - before[from] + from],
    inclusion = chosen[places] / total, conf_low = interval$low, conf_high = interval$high,
    fitted = fitted, drawn = drawn
  )
}

# All pairs of positions, in the order of pair_places().
pair_positions <- function(size) {
  later <- rev(seq_len(size - 1L))
  cbind(rep.int(seq_along(later), later), sequence(later, from = seq_along(later) + 1L))
}
