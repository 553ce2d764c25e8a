# Stability as rows are dropped (Epskamp, Borsboom and Fried 2018).

dropped_shares <- seq(0.05, 0.75, length.out = 10L)
stable_cor <- 0.7
stable_share <- 0.95

# The sizes of the subsets, which the resamples go through in turn.
case_drop_rows <- function(n, times, call) {
  kept <- unique(round(n * (1 - dropped_shares)))
  kept <- kept[kept < n & kept >= 3]
  if (n <= .Machine$integer.max) kept <- as.integer(kept)
  if (length(kept) == 0L) {
    abort_input("{n} rows are too few to drop any.", class = "too_few_rows", call = call)
  }
  if (times < length(kept)) {
    abort_input(
      "{.arg times} must be at least {length(kept)}, one for each number of rows dropped.",
      class = "argument", call = call
    )
  }
  kept
}

# The tables `stability` and `case_drop` of the summary.
case_drop_stability <- function(boot, conf_level, control = run_control(), groups = NULL) {
  dropped <- 1 - boot$kept_rows / resampled_units(boot$fit$moments$table)$count
  correlations <- correlations_with_fit(boot, control, groups)
  statistics <- names(correlations)
  level <- rep_len(seq_along(dropped), boot$times)
  # A row of `case_drop` for each statistic and level.
  rows <- length(dropped) * length(statistics)
  row <- level + rep(length(dropped) * (seq_along(statistics) - 1L), each = boot$times)
  cor <- unlist(correlations, use.names = FALSE)
  stable <- tabulate(row[which(cor > stable_cor)], rows) / tabulate(row, rows)
  row <- row[!is.na(cor)]
  cor <- cor[!is.na(cor)]
  known <- tabulate(row, rows)
  means <- replace(rep(NA_real_, rows), known > 0L, rowsum(cor, row) / known[known > 0L])
  interval <- sparse_intervals_cpp(cor, row, known, conf_level, control)
  statistic <- rep(statistics, each = length(dropped))
  coefficient <- vapply(statistics, USE.NAMES = FALSE, function(name) {
    own <- statistic == name
    if (any(known[own] > 0L)) max(0, dropped[stable[own] >= stable_share]) else NA
  }, 0)
  list(
    stability = new_table(list(statistic = statistics, coefficient = coefficient)),
    case_drop = new_table(list(
      statistic = statistic, dropped = rep(dropped, length(statistics)), mean = means,
      conf_low = interval$low, conf_high = interval$high, stable = stable
    ))
  )
}

# For each statistic, the correlation between its values in the fit and in each resample.
correlations_with_fit <- function(boot, control, groups) {
  nodes <- fitted_nodes(boot, groups, control$frame)
  size <- length(nodes$node)
  drawn <- resampled_nodes(boot, control, groups)
  pcor <- numeric(choose(size, 2))
  pcor[pair_places(boot$fit$edges, size)] <- pair_partial_cor(boot$fit)
  of_nodes <- function(name) {
    known <- which(!is.na(nodes[[name]]))
    place <- match(drawn$node, known)
    own <- rows_of(list(drawn[[name]], place, drawn$resample), !is.na(place))
    sparse_cor_cpp(nodes[[name]][known], own[[1L]], own[[2L]], own[[3L]], boot$times, control)
  }
  statistics <- intersect(setdiff(node_statistics, "degree"), names(nodes))
  correlations <- c(
    list(pcor = sparse_cor_cpp(
      pcor, boot$draws$pcor, pair_places(boot$draws$edges, size), resample_of_edges(boot),
      boot$times, control
    )),
    lapply(stats::setNames(nm = statistics), of_nodes)
  )
  lapply(correlations, replace, nzchar(boot$draws$failure), NA)
}
