# Ties weaken correlations, and groups that answer at one end of a scale have more of them. If
# normal variables with the correlation r lie behind two columns, their scores have the correlation
# sum(a[k] b[k] r^k), where a and b are the scores' Hermite coefficients (Mehler's formula).
# bench/studies/compare.R checks the level.

hermite_terms <- 30L
# A column whose commonest value is rarer loses under 1% of its correlations.
least_tied_share <- 0.15
# Shares that differ by chance are left alone: the permutations do not repeat a shift's noise.
unlike_ties_level <- 0.01
# Near copies make the series unreliable, so no shift may take more of any variance than this.
most_shifted_share <- 0.5

# For each group, what to add to its correlations to give it the average ties of all groups. NULL if
# there is nothing to add. `tables` are the groups' rows, written out.
tie_shifts <- function(moments, tables) {
  method <- moments[[1L]]$method
  if (!method %in% c("normal_scores", "spearman")) {
    return(NULL)
  }
  shares <- lapply(tables, function(table) {
    lapply(table_vectors(table), level_shares, table$roles$weights)
  })
  sizes <- effective_sizes(moments)
  p_values <- unlist(do.call(Map, c(function(...) same_ties_p(list(...), sizes), unname(shares))))
  is_unlike <- stats::p.adjust(p_values, "BH") <= unlike_ties_level
  if (!any(is_unlike)) {
    return(NULL)
  }
  series <- lapply(shares, function(own) {
    terms <- matrix(seq_len(hermite_terms) == 1L, hermite_terms, length(own))
    terms[, is_unlike] <- vapply(own[is_unlike], score_coefficients, numeric(hermite_terms), method)
    lapply(seq_len(hermite_terms), function(k) tcrossprod(terms[k, ]))
  })
  weights <- proportions(sizes)
  average <- function(...) Reduce(`+`, Map(`*`, weights, list(...)))
  common <- do.call(Map, c(average, unname(series)))
  latent <- invert_series(common, pooled_cor(moments, weights))
  shifts <- lapply(series, function(own) {
    `diag<-`(sum_series(common, latent) - sum_series(own, latent), 0)
  })
  taken <- max(unlist(Map(shifts, moments, f = function(shift, own) {
    root <- backsolve(chol(own$cor), diag(nrow(shift)))
    -eigen(crossprod(root, shift %*% root), symmetric = TRUE, only.values = TRUE)$values
  })))
  lapply(shifts, `*`, most_shifted_share / max(taken, most_shifted_share))
}

# 0 without ties: the coarseness of few ranks is made equal by ranking in parts.
level_shares <- function(values, weights) {
  is_there <- !is.na(values)
  if (!anyDuplicated(values[is_there])) {
    return(0)
  }
  sums <- rowsum((weights %||% rep(1, length(values)))[is_there], values[is_there])
  proportions(sums[, 1L])
}

# Whether each common value of a column has one share in all groups, by Pearson's chi-square.
same_ties_p <- function(shares, sizes) {
  common <- unique(unlist(lapply(shares, function(own) names(own)[own > least_tied_share])))
  statistics <- vapply(common, function(value) {
    each <- vapply(shares, function(own) sum(own[value], na.rm = TRUE), 0)
    share <- stats::weighted.mean(each, sizes)
    sum(sizes * (each - share)^2) / (share * (1 - share))
  }, 0)
  min(length(common) * stats::pchisq(statistics, length(sizes) - 1, lower.tail = FALSE), 1)
}

score_coefficients <- function(shares, method) {
  if (length(shares) == 1L) {
    return(as.double(seq_len(hermite_terms) == 1L))
  }
  below <- cumsum(shares)
  scores <- if (method == "spearman") below - shares / 2 else stats::qnorm(below - shares / 2)
  spread <- sqrt(sum(shares * (scores - sum(shares * scores))^2))
  thresholds <- stats::qnorm(below[-length(below)])
  earlier <- 0
  current <- diff(scores) * stats::dnorm(thresholds) / spread
  coefficients <- numeric(hermite_terms)
  for (k in seq_len(hermite_terms)) {
    coefficients[k] <- sum(current) / sqrt(k)
    following <- (thresholds * current - sqrt(k - 1) * earlier) / sqrt(k)
    earlier <- current
    current <- following
  }
  coefficients
}

sum_series <- function(terms, r) {
  Reduce(function(term, sum) (term + sum) * r, terms, 0, right = TRUE)
}

# By bisection, to within 1e-4.
invert_series <- function(terms, value) {
  r <- 0 * value
  for (step in 2^-(1:14)) r <- r + step * sign(value - sum_series(terms, r))
  r
}

# A smaller mean shift leaves two groups' difference the same to two decimals.
visible_shift <- 0.005

tie_note <- function(shifts) {
  if (!is.null(shifts) && mean(abs(unlist(shifts))) > visible_shift) {
    paste(
      "The groups differ in how their values bunch, which weakens correlations unevenly. The tests",
      "allow for that; the partial correlations shown are each group's own."
    )
  }
}
