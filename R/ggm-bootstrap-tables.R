#' The results of a bootstrap
#'
#' How often each edge is chosen, and percentile intervals for edges and variables.
#'
#' An edge that a resample does not choose counts as a partial correlation of 0. The intervals thus
#' show how much the estimate varies, selection included. They are not tests: an interval that ends
#' at 0 only says that the edge was sometimes left out. Failed resamples are not counted. After
#' `type = "case_drop"` the intervals range over subsets of every size, so read the stability.
#'
#' The correlation-stability coefficient is the largest share of the rows that can be dropped so
#' that, in 95% of the subsets, a statistic still correlates above 0.7 with its value in the fit.
#' A subset that failed counts against it. It is at most 0.75; Epskamp and others advise at least
#' 0.25, and better 0.5. It is `NA` for a statistic that does not vary in the fit.
#'
#' @param x,object A result of [ggm_bootstrap()].
#' @param ... Must be empty.
#' @param conf_level The share of the resamples that an interval covers.
#' @returns
#' * `edge_table()`: a row for every pair of variables, with `from`, `to`, `pcor` (in the fit),
#'   `inclusion` (the share of resamples with that edge), `conf_low` and `conf_high`.
#' * `node_table()`: a row for each `node`, with its `degree`, `strength` and `expected_influence`
#'   in the fit, and the ends of their intervals, such as `strength_low` and `strength_high`.
#'   Those of the degree are widened to whole numbers.
#' * `tidy()`: the edge table with the columns `term`, `from`, `to`, `estimate`, `inclusion`,
#'   `conf.low` and `conf.high`.
#' * `summary()`: a list with `type`, `times`, `failed`, `conf_level`, the tables `edges` (the pairs
#'   that the fit or any resample chose) and `nodes`. After `"case_drop"` it also has `stability`,
#'   the coefficient of each `statistic`, and `case_drop`: for each statistic and share `dropped`,
#'   the `mean`, `conf_low` and `conf_high` of its correlation with the fit, and the share of
#'   subsets that are `stable`.
#' @inherit ggm_bootstrap references
#' @examples
#' fit <- ggm_select(swiss)
#' set.seed(1)
#' boot <- ggm_bootstrap(fit, times = 200, threads = 2)
#' summary(boot)
#' edge_table(boot, conf_level = 0.9)
#'
#' summary(ggm_bootstrap(fit, times = 200, type = "case_drop", threads = 2))$stability
#' @export
summary.condep_bootstrap <- function(object, ..., conf_level = 0.95) {
  check_dots_empty(...)
  conf_level <- check_number(conf_level, 0, 1, open = TRUE)
  fields <- list(
    type = object$type, times = object$times, failed = sum(nzchar(object$draws$failure)),
    conf_level = conf_level, description = describe_bootstrap(object),
    edges = pair_intervals(object, conf_level), nodes = node_table(object, conf_level = conf_level)
  )
  stability <- if (object$type == "case_drop") case_drop_stability(object, conf_level)
  new_result(c(fields, stability), "condep_bootstrap_summary")
}

#' @rdname summary.condep_bootstrap
#' @export
edge_table.condep_bootstrap <- function(x, ..., conf_level = 0.95) {
  check_dots_empty(...)
  pair_intervals(x, check_number(conf_level, 0, 1, open = TRUE), every_pair = TRUE)
}

#' @rdname summary.condep_bootstrap
#' @export
node_table.condep_bootstrap <- function(x, ..., conf_level = 0.95) {
  check_dots_empty(...)
  conf_level <- check_number(conf_level, 0, 1, open = TRUE)
  in_fit <- node_table(x$fit)
  drawn <- resampled_nodes(x)
  columns <- list(node = in_fit$node)
  for (statistic in c("degree", "strength", "expected_influence")) {
    interval <- sparse_intervals(
      drawn[[statistic]], drawn$node, nrow(in_fit), successes(x), conf_level
    )
    if (statistic == "degree") interval <- list(floor(interval$low), ceiling(interval$high))
    columns[paste0(statistic, c("", "_low", "_high"))] <- c(list(in_fit[[statistic]]), interval)
  }
  new_table(columns)
}

#' @rdname summary.condep_bootstrap
#' @export
tidy.condep_bootstrap <- function(x, ..., conf_level = 0.95) {
  check_dots_empty(...)
  edges <- edge_table(x, conf_level = conf_level)
  new_table(list(
    term = paste(edges$from, edges$to, sep = " -- "), from = edges$from, to = edges$to,
    estimate = edges$pcor, inclusion = edges$inclusion, conf.low = edges$conf_low,
    conf.high = edges$conf_high
  ))
}

successes <- function(boot) sum(!nzchar(boot$draws$failure))

# The resample that each stored edge belongs to.
resample_of_edges <- function(boot) rep.int(seq_len(boot$times), boot$draws$count)

# The place of each pair (from < to) in the list of all pairs, sorted by `from` and then `to`.
pair_places <- function(pairs, size) pairs_before(size)[pairs[, 1L]] + pairs[, 2L] - pairs[, 1L]

pairs_before <- function(size) cumsum(c(0L, rev(seq_len(size - 1L))))

# The edge table, by default only of the pairs that the fit or some resample chose.
pair_intervals <- function(boot, conf_level, every_pair = FALSE) {
  variables <- boot$fit$moments$variables
  size <- length(variables)
  drawn <- pair_places(boot$draws$edges, size)
  fitted <- pair_places(boot$fit$edges, size)
  places <- seq_len(choose(size, 2))
  if (!every_pair) {
    places <- sort(unique(c(fitted, drawn)))
    drawn <- match(drawn, places)
    fitted <- match(fitted, places)
  }
  from <- findInterval(places - 1L, pairs_before(size))
  interval <- sparse_intervals(boot$draws$pcor, drawn, length(places), successes(boot), conf_level)
  new_table(list(
    from = variables[from], to = variables[places - pairs_before(size)[from] + from],
    pcor = replace(numeric(length(places)), fitted, pair_partial_cor(boot$fit)),
    inclusion = tabulate(drawn, length(places)) / successes(boot),
    conf_low = interval$low, conf_high = interval$high
  ))
}

# The statistics of node_table() for each `node` that has an edge in a `resample`.
resampled_nodes <- function(boot) {
  sum_by_node_cpp(
    boot$draws$edges, boot$draws$pcor, boot$draws$count, length(boot$fit$moments$variables)
  )
}

# quantile() of each of `groups` groups of `total` numbers, of which only those in `values` are
# stored and the rest are 0.
sparse_intervals <- function(values, group, groups, total, conf_level) {
  counts <- tabulate(group, groups)
  used <- which(counts > 0L)
  zeros <- total - counts[used]
  before <- cumsum(counts[used]) - counts[used]
  negative <- tabulate(group[values < 0], groups)[used]
  sorted <- values[order(group, values)]
  ranked <- function(rank) {
    is_low <- rank <= negative
    stored <- which(is_low | rank > negative + zeros)
    replace(numeric(length(used)), stored, sorted[(before + rank - zeros * !is_low)[stored]])
  }
  lapply(c(low = 1 - conf_level, high = 1 + conf_level) / 2, function(probability) {
    rank <- 1 + (total - 1) * probability
    below <- ranked(floor(rank))
    replace(numeric(groups), used, below + rank %% 1 * (ranked(ceiling(rank)) - below))
  })
}
