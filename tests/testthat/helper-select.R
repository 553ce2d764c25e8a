# The score as ?ggm_select states it, from the determinant of a fitted matrix.
stated_score <- function(fitted, k, n, score = "adaptive", gamma = NULL) {
  p <- nrow(fitted)
  m <- choose(p, 2)
  log_det <- c(determinant(fitted)$modulus)
  if (is.null(gamma)) gamma <- if (score == "ebic") 0.5 else max(0.75, 1 - log(n) / (2 * log(m)))
  switch(score,
    aic = n * log_det + 2 * k,
    bic = n * log_det + k * log(n),
    ebic = n * log_det + k * log(n) + 4 * gamma * k * log(p),
    adaptive = (n - 2.5) * log_det + k * log(n) + 2 * gamma * lchoose(m, min(k, m %/% 2))
  )
}

adjacency_of <- function(fit) (partial_cor(fit) != 0) - diag(nrow(fitted(fit)))

# How much worse the best graph that differs from the fit by one edge scores.
single_edge_margin <- function(fit, refit = slow_fit, ...) {
  score <- function(adjacency) {
    stated_score(refit(fit$moments$cor, adjacency), sum(adjacency) / 2, nobs(fit), ...)
  }
  adjacency <- adjacency_of(fit)
  pairs <- which(upper.tri(adjacency), arr.ind = TRUE)
  others <- apply(pairs, 1, function(pair) {
    score(replace(adjacency, rbind(pair, rev(pair)), 1 - adjacency[pair[1], pair[2]]))
  })
  min(others) - score(adjacency)
}

# Each column depends on the one before it, so the graph is a chain.
chain_data <- function(n, p, cor = 0.6) {
  data <- noise(n, p)
  for (j in seq_len(p)[-1]) data[, j] <- cor * data[, j - 1] + sqrt(1 - cor^2) * data[, j]
  data
}

chain_edges <- function(p) paste0("V", seq_len(p - 1), "-V", seq_len(p - 1) + 1)

edge_errors <- function(fit, truth) {
  length(setdiff(edge_names(fit), truth)) + length(setdiff(truth, edge_names(fit)))
}

seeded_bootstrap <- function(...) withr::with_seed(1, ggm_bootstrap(...))

# The partial correlations of each resample that worked, as a list of matrices with a zero diagonal.
dense_draws <- function(boot) {
  resample <- rep(seq_len(boot$times), boot$draws$count)
  lapply(which(boot$draws$failure == ""), function(r) {
    upper <- replace(
      0 * fitted(boot$fit), boot$draws$edges[resample == r, , drop = FALSE],
      boot$draws$pcor[resample == r]
    )
    upper + t(upper)
  })
}
