#' Test each partial correlation
#'
#' Tests, for each pair of variables, that their partial correlation given all the others is zero,
#' and gives an interval for it.
#'
#' With `p` variables the test is Student's t on `n - p` degrees of freedom, which is exact for
#' complete Gaussian data, and the interval is Fisher's, with variance `1 / (n - p - 1)` on the
#' `atanh` scale. With missing values, rare events or long tails, and for Spearman and polychoric
#' correlations, the degrees of freedom shrink in proportion to each pair's effective sample size;
#' see [partial_cor()]. The same holds for weights and clusters, and there the degrees of freedom
#' are also at most the effective number of clusters or rows, less one. Each parameter that `given`
#' needs is subtracted from `n`.
#'
#' @inheritParams partial_cor
#' @param conf_level The coverage of each interval.
#' @param p_adjust How to adjust the p-values for the number of pairs: one of [p.adjust.methods].
#' @returns A data frame with a row for each pair, in the order of the columns: `from`, `to`,
#'   `pcor`, `conf_low`, `conf_high`, `p_value`, `p_adjusted`, and the effective sample size `n`.
#' @references
#' Fisher, R. A. (1924). The distribution of the partial correlation coefficient. *Metron*, 3,
#' 329-332.
#' @examples
#' partial_cor_test(video_cor, n = 63)
#'
#' partial_cor_test(dep_data(airquality[1:4], time = TRUE), cor = "normal_scores")
#' @export
partial_cor_test <- function(x, n = NULL, cor = "pearson", missing = "em", conf_level = 0.95,
                             p_adjust = "holm", threads = NULL, given = NULL) {
  conf_level <- check_number(conf_level, min = 0, max = 1, open = TRUE)
  p_adjust <- check_choice(p_adjust, stats::p.adjust.methods)
  control <- run_control(threads)
  moments <- as_moments(x, n, cor, missing, control, stored = FALSE, given = given)
  check_full_rank(moments)
  size <- length(moments$variables)
  if (moments$n <= size) {
    abort_input(
      "{.arg n} is {moments$n}, and testing {size} variables needs more observations than that.",
      class = "too_few_rows"
    )
  }
  inform_adjustments(moments)

  pairs <- pair_positions(size)
  from <- pairs[, 1L]
  to <- pairs[, 2L]
  cells <- to + (from - 1L) * size
  pcor <- partial_cor_cpp(moments$cor, control)[cells]
  rows <- if (is.null(moments$pair_n)) moments$n else moments$pair_n[cells]

  df <- (moments$n - size) * rows / moments$n
  reference_df <- pmin(df, moments$design_df %||% Inf)
  p_value <- 2 * stats::pt(-abs(pcor) * sqrt(df / (1 - pcor^2)), reference_df)
  interval <- fisher_interval(pcor, df, conf_level, moments$design_df)
  new_table(list(
    from = moments$variables[from], to = moments$variables[to], pcor = pcor,
    conf_low = interval$low, conf_high = interval$high, p_value = p_value,
    p_adjusted = stats::p.adjust(p_value, p_adjust), n = rep_len(rows, length(pcor))
  ))
}
