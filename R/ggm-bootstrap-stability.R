# Stability as rows are dropped (Epskamp, Borsboom and Fried 2018).

dropped_shares <- seq(0.05, 0.75, length.out = 10L)
stable_cor <- 0.7
stable_share <- 0.95

# The sizes of the subsets, which the resamples go through in turn.
case_drop_rows <- function(n, times, call) {
  kept <- unique(round(n * (1 - dropped_shares)))
  kept <- as.integer(kept[kept < n & kept >= 3])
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
case_drop_stability <- function(boot, conf_level) {
  dropped <- 1 - boot$kept_rows / nobs(boot$fit)
  level <- rep_len(seq_along(dropped), boot$times)
  correlations <- correlations_with_fit(boot)
  curves <- lapply(correlations, function(cor) {
    vapply(split(cor, level), stability_figures, numeric(4L), conf_level)
  })
  coefficient <- vapply(curves, function(curve) max(0, dropped[curve[4L, ] >= stable_share]), 0)
  coefficient[vapply(correlations, function(cor) all(is.na(cor)), NA)] <- NA
  figures <- unname(do.call(cbind, curves))
  list(
    stability = new_table(list(statistic = names(curves), coefficient = unname(coefficient))),
    case_drop = new_table(list(
      statistic = rep(names(curves), each = length(dropped)),
      dropped = rep(dropped, length(curves)), mean = figures[1L, ], conf_low = figures[2L, ],
      conf_high = figures[3L, ], stable = figures[4L, ]
    ))
  )
}

stability_figures <- function(cor, conf_level) {
  known <- cor[!is.na(cor)]
  c(
    if (length(known) > 0L) mean(known) else NA,
    stats::quantile(known, c(1 - conf_level, 1 + conf_level) / 2, names = FALSE),
    sum(known > stable_cor) / length(cor)
  )
}

# For each statistic, the correlation between its values in the fit and in each resample.
correlations_with_fit <- function(boot) {
  nodes <- node_table(boot$fit)
  size <- nrow(nodes)
  drawn <- resampled_nodes(boot)
  pcor <- numeric(choose(size, 2))
  pcor[pair_places(boot$fit$edges, size)] <- pair_partial_cor(boot$fit)
  of_nodes <- function(name) {
    sparse_cor(nodes[[name]], drawn[[name]], drawn$node, drawn$resample, boot$times)
  }
  correlations <- list(
    pcor = sparse_cor(
      pcor, boot$draws$pcor, pair_places(boot$draws$edges, size), resample_of_edges(boot),
      boot$times
    ),
    strength = of_nodes("strength"), expected_influence = of_nodes("expected_influence")
  )
  lapply(correlations, replace, nzchar(boot$draws$failure), NA)
}

# cor(reference, y) for `groups` vectors y, each zero but for its `values` at `places`. It is 0 for
# a constant y, such as the empty graph's, and NA for a constant reference.
sparse_cor <- function(reference, values, places, group, groups) {
  centred <- reference - mean(reference)
  if (max(abs(centred)) < 1e-12) {
    return(rep(NA_real_, groups))
  }
  sums <- matrix(0, groups, 3L)
  terms <- cbind(values, values^2, values * centred[places])
  sums[unique(group), ] <- rowsum(terms, group, reorder = FALSE)
  spread <- sums[, 2L] - sums[, 1L]^2 / length(reference)
  varies <- spread > 1e-12 * sums[, 2L]
  cor <- sums[varies, 3L] / sqrt(spread[varies] * sum(centred^2))
  replace(numeric(groups), varies, pmax(pmin(cor, 1), -1))
}
