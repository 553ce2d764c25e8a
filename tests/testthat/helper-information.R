entropy_of <- function(counts) {
  shares <- counts[counts > 0] / sum(counts)
  -sum(shares * log(shares))
}

textbook_information <- function(counts) {
  entropy_of(rowSums(counts)) + entropy_of(colSums(counts)) - entropy_of(counts)
}

normal_information <- function(r) -log(1 - r^2) / 2

normal_pair <- function(n, r) {
  x <- stats::rnorm(n)
  list(x = x, y = r * x + sqrt(1 - r^2) * stats::rnorm(n))
}

# A pair of a random shape and noise, of which either column may be rounded into ties.
awkward_pair <- function(n) {
  x <- stats::runif(n, -1, 1)
  signal <- switch(sample(5, 1),
    stats::rnorm(n), x, x^2, sin(9 * x), sign(stats::rnorm(n)) * sqrt(1 - x^2)
  )
  y <- signal + sample(c(0, 0.1, 0.5), 1) * stats::rnorm(n)
  coarsen <- function(values) {
    if (stats::runif(1) < 0.5) values else round(values * sample(c(1, 3, 20), 1))
  }
  list(x = coarsen(x), y = coarsen(y))
}

# For rows that are resampled on purpose, or in which one column recodes the other.
allow_copies <- function(code) suppressWarnings(code, "condep_warning_joined_rows")
