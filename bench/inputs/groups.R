# Groups of rows with known networks, for the studies of ggm_compare().

# A ring with chords from every third node, as a matrix of partial correlations.
ring_network <- function(p = 12) {
  pcor <- matrix(0, p, p)
  pcor[cbind(1:p, c(2:p, 1))] <- rep_len(c(0.3, 0.25, 0.35, -0.25), p)
  chords <- seq(1, p - 4, by = 3)
  pcor[cbind(chords, chords + 4)] <- 0.2
  pcor + t(pcor)
}

network_changes <- list(
  same = identity,
  `one edge gone` = function(pcor) replace(pcor, cbind(1:2, 2:1), 0),
  `all shifted` = function(pcor) {
    shift <- upper.tri(pcor) * sample(c(-0.08, 0.08), length(pcor), replace = TRUE)
    pcor + (pcor != 0) * (shift + t(shift))
  },
  `all a quarter weaker` = function(pcor) 0.75 * pcor
)

# `noise` draws independent values of unit variance.
network_rows <- function(pcor, n, noise = stats::rnorm) {
  matrix(noise(n * ncol(pcor)), n) %*% chol(stats::cov2cor(solve(diag(ncol(pcor)) - pcor)))
}

stack_groups <- function(...) {
  parts <- list(...)
  data.frame(do.call(rbind, parts), group = rep(seq_along(parts), vapply(parts, nrow, 0L)))
}
