# Rows from a chain in which neighbours have correlation `r`, and no other pair has an edge.
chain_rows <- function(n, p, r = 0.6) {
  x <- matrix(stats::rnorm(n * p), n) %*% chol(stats::toeplitz(r^(seq_len(p) - 1)))
  colnames(x) <- paste0("V", seq_len(p))
  x
}

with_holes <- function(x, share) replace(x, stats::runif(length(x)) < share, NA)

cut_into_items <- function(x, shares = c(0.7, 0.9)) {
  x[] <- findInterval(x, stats::qnorm(shares))
  x
}

plain_partial_cor <- function(cor) 2 * diag(nrow(cor)) - stats::cov2cor(solve(cor))

quiet_moments <- function(...) suppressMessages(as_moments(...))

expect_refused <- function(code, class, regexp = NULL) {
  testthat::expect_error(code, regexp, class = paste0("condep_error_", class))
}
