# Seeded tables of numbers and categories whose true graph is known.

# `rows` draws from a pairwise mixed field, by Gibbs sampling. `levels` has each column's number of
# levels, or 1 for a number. An edge gives every level of its two ends a score, and adds their
# product, times a weight from the range `weight`, to the log density.
mixed_model <- function(levels, rows, degree = 3, weight = c(0.15, 0.35), seed = 1, sweeps = 50) {
  set.seed(seed)
  size <- length(levels)
  pairs <- t(utils::combn(size, 2))
  pairs <- pairs[stats::runif(nrow(pairs)) < degree / (size - 1), , drop = FALSE]
  weights <- stats::runif(nrow(pairs), weight[1], weight[2]) * sample(c(-1, 1), nrow(pairs), TRUE)
  scores <- lapply(levels[pairs], function(count) {
    centred <- scale(stats::rnorm(count), scale = FALSE)[, 1]
    if (count > 1) centred / sqrt(mean(centred^2)) else 1
  })
  dim(scores) <- dim(pairs)

  coupling <- matrix(0, size, size)
  coupling[rbind(pairs, pairs[, 2:1])] <- weights
  among_numbers <- coupling * outer(levels == 1, levels == 1)
  precision <- max(1, 0.3 + eigen(among_numbers, symmetric = TRUE, only.values = TRUE)$values)

  columns <- lapply(levels, sample.int, rows, TRUE)
  for (node in rep(seq_len(size), sweeps)) {
    field <- matrix(0, rows, levels[node])
    for (end in asplit(which(pairs == node, arr.ind = TRUE), 1)) {
      other <- pairs[end[1], 3 - end[2]]
      score <- columns[[other]]
      if (levels[other] > 1) score <- scores[[end[1], 3 - end[2]]][score]
      field <- field + outer(weights[end[1]] * score, scores[[end[1], end[2]]])
    }
    columns[[node]] <- if (levels[node] == 1) {
      stats::rnorm(rows, field / precision, precision^-0.5)
    } else {
      max.col(field - log(stats::rexp(length(field))), "first")
    }
  }
  columns[levels > 1] <- lapply(columns[levels > 1], function(codes) factor(LETTERS[codes]))
  names(columns) <- paste0("v", seq_len(size))
  list(data = as.data.frame(columns), adjacency = coupling != 0)
}

twenty_mixed <- rep(c(1, 2, 3, 4), c(8, 6, 3, 3))

# The peers' graphs as logical matrices.
mgm_adjacency <- function(data) {
  levels <- pmax(vapply(data, nlevels, 1L), 1L)
  fit <- mgm::mgm(
    data.matrix(data), ifelse(levels > 1, "c", "g"), levels,
    lambdaSel = "EBIC", pbar = FALSE, signInfo = FALSE, warnings = FALSE
  )
  fit$pairwise$wadj != 0
}

ising_adjacency <- function(data) {
  IsingFit::IsingFit(data.matrix(data) - 1, plot = FALSE, progressbar = FALSE)$weiadj != 0
}
