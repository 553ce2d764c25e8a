random_adjacency <- function(p, density) {
  adjacency <- matrix(stats::runif(p * p) < density, p) & upper.tri(diag(p))
  names <- paste0("V", seq_len(p))
  matrix(adjacency + t(adjacency), p, dimnames = list(names, names))
}

noise <- function(n, p) {
  matrix(stats::rnorm(n * p), n, dimnames = list(NULL, paste0("V", seq_len(p))))
}

# Tables whose correlation matrices run from ordinary to nearly singular.
awkward_samples <- function(p, n = 10 * p) {
  mixing <- diag(p) + 0.6 * random_adjacency(p, 2 / p) * upper.tri(diag(p))
  list(
    ordinary = noise(n, p) %*% mixing,
    one_factor = stats::rnorm(n) + 0.03 * noise(n, p),
    random_walk = t(apply(noise(n, p), 1, cumsum)),
    few_rows = noise(p + 3, p),
    near_copies = 0.003 * noise(n, p) + noise(n, p)[, (seq_len(p) + 1) %/% 2]
  )
}

# The estimate by Newton's method on the gaps, written for clarity and not for speed.
slow_fit <- function(sample, adjacency) {
  gaps <- which(adjacency == 0 & upper.tri(adjacency), arr.ind = TRUE)
  i <- gaps[, 1]
  j <- gaps[, 2]
  fitted <- sample
  for (iteration in seq_len(if (length(i) > 0) 300 else 0)) {
    k <- chol2inv(chol(fitted))
    step <- solve(k[i, i] * k[j, j] + k[i, j] * k[j, i], k[gaps], tol = 0)
    decrement <- sqrt(2 * abs(sum(step * k[gaps])))
    fitted[gaps] <- fitted[cbind(j, i)] <- fitted[gaps] + step / (1 + decrement)
    if (decrement < 1e-8) break
  }
  fitted
}

# The procedure as ?ggm_prune states it, with an exact fit for every trial.
slow_prune <- function(sample, n, alpha = 0.05, max_pcor = 1, allow_isolated = TRUE, rank = "pcor",
                       start = 1 - diag(nrow(sample)), kept = 0 * start) {
  log_det <- function(fitted) c(determinant(fitted)$modulus)
  without <- function(graph, edge) replace(graph, rbind(edge, rev(edge)), 0)
  graph <- start
  fitted <- first <- slow_fit(sample, start)
  untried <- which(start - kept == 1 & lower.tri(start), arr.ind = TRUE)[, 2:1, drop = FALSE]
  steps <- NULL
  repeat {
    pcor <- -stats::cov2cor(chol2inv(chol(fitted)))[untried]
    score <- abs(pcor)
    if (rank == "deviance") {
      score <- n * apply(untried, 1, function(edge) log_det(slow_fit(fitted, without(graph, edge))))
    }
    score[abs(pcor) > max_pcor] <- Inf
    if (all(score == Inf)) break
    pick <- which(score <= min(score) + 1e-9)[1]
    edge <- untried[pick, ]
    trial <- without(graph, edge)
    refitted <- slow_fit(fitted, trial)
    rise <- n * (log_det(refitted) - c(log_det(fitted), log_det(first)))
    passes <- stats::pchisq(rise, c(1, sum(start - trial) / 2), lower.tail = FALSE) > alpha
    accepted <- all(passes) && (allow_isolated || all(rowSums(trial)[edge] > 0))
    steps <- rbind(steps, data.frame(
      from = colnames(sample)[edge[1]], to = colnames(sample)[edge[2]], pcor = pcor[pick],
      accepted = accepted, step_deviance = rise[1]
    ))
    if (accepted) {
      graph <- trial
      fitted <- refitted
    }
    untried <- untried[-pick, , drop = FALSE]
    if (nrow(untried) == 0) break
  }
  steps
}

edge_names <- function(fit) paste(edge_table(fit)$from, edge_table(fit)$to, sep = "-")

expect_within <- function(actual, expected, tolerance) {
  testthat::expect_length(actual, length(expected))
  testthat::expect_lt(max(abs(actual - expected)), tolerance)
}

marks <- function() {
  testthat::skip_if_not_installed("ggm")
  get(utils::data("marks", package = "ggm", envir = environment()))
}

butterfly <- ~ mechanics:vectors:algebra + algebra:analysis:statistics
