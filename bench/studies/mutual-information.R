# Accuracy of mutual_info(): the mean and spread of its estimates at n = 4,000 beside the true
# value, and its mean at n = 60 once y is drawn independently of x.
# Usage: Rscript bench/studies/mutual-information.R [method]
library(condep)
method <- c(commandArgs(TRUE), "auto")[1]

entropy <- function(p) -sum(p[p > 0] * log(p[p > 0]))
of_table <- function(p) entropy(rowSums(p)) + entropy(colSums(p)) - entropy(p)
of_normal <- function(r) -log(1 - r^2) / 2
# For y given x as rows of densities on a fine grid, and x with the probabilities `p`.
of_mixture <- function(p, densities) of_table(p * densities / rowSums(densities))

normal_pair <- function(n, r) {
  x <- rnorm(n)
  list(x = x, y = r * x + sqrt(1 - r^2) * rnorm(n))
}
latent <- qnorm(ppoints(4000))
# The mutual information left in a normal pair after applying f to x and g to y.
of_coarsened <- function(r, f, g) {
  grid <- seq(-7, 7, by = 0.005) + 0.0025
  densities <- outer(latent, grid, function(x, y) dnorm(y, r * x, sqrt(1 - r^2)))
  joint <- t(rowsum(t(rowsum(densities, f(latent))), g(grid)))
  of_table(joint / sum(joint))
}
coarsened <- function(r, f, g = f) {
  list(truth = of_coarsened(r, f, g), draw = function(n) {
    pair <- normal_pair(n, r)
    list(x = f(pair$x), y = g(pair$y))
  })
}
noisy_labels <- function(levels, kept) {
  joint <- (kept * diag(levels) + (1 - kept) / levels) / levels
  list(truth = of_table(joint), draw = function(n) {
    x <- sample(levels, n, TRUE)
    list(x = factor(x), y = factor(ifelse(runif(n) < kept, x, sample(levels, n, TRUE))))
  })
}
shifted_classes <- function(p, shift) {
  grid <- seq(-6, 6 + shift * length(p), by = 0.01)
  truth <- of_mixture(p, outer(shift * seq_along(p), grid, dnorm))
  list(truth = truth, draw = function(n) {
    class <- sample(length(p), n, TRUE, p)
    list(x = factor(class), y = rnorm(n, shift * class))
  })
}
with_given <- function(truth, draw_given, effect) {
  list(truth = truth, draw = function(n) {
    given <- draw_given(n)
    pair <- normal_pair(n, sqrt(1 - exp(-2 * truth)))
    list(x = pair$x + effect(given), y = pair$y + effect(given), given = given)
  })
}
above_zero <- function(x) pmax(x, 0)
one_decimal <- function(x) round(x, 1)
two_decimals <- function(x) round(x, 2)
likert <- function(x) findInterval(x, c(-1.2, -0.4, 0.4, 1.2))
as_count <- function(mean) function(x) qpois(pnorm(x), mean)
normal <- function(r) list(truth = of_normal(r), draw = function(n) normal_pair(n, r))

cases <- list(
  "normal, r = 0.3" = normal(0.3),
  "normal, r = 0.9" = normal(0.9),
  "normal, r = 0.99" = normal(0.99),
  "lognormal in odd units" = coarsened(0.7, function(x) 1e9 + exp(x), function(y) 1e-9 * exp(y)),
  "parabola" = list(
    truth = of_mixture(1 / 1000, outer(ppoints(1000)^2, seq(-1, 2, by = 0.002), dnorm, sd = 0.1)),
    draw = function(n) {
      x <- runif(n, -1, 1)
      list(x = x, y = rnorm(n, x^2, 0.1))
    }
  ),
  "rounded to one decimal" = coarsened(0.7, one_decimal),
  "rounded to two decimals" = coarsened(0.7, two_decimals),
  "rounded to halves" = coarsened(0.7, function(x) round(2 * x)),
  "one rounded, one not" = coarsened(0.7, one_decimal, identity),
  "heaped at round numbers" = coarsened(0.7, function(x) {
    ifelse(abs(2 * x - round(2 * x)) < 0.3, 5 * round(2 * x), round(10 * x))
  }),
  "Likert items" = coarsened(0.7, likert),
  "Likert and continuous" = coarsened(0.7, likert, identity),
  "counts, mean 3" = coarsened(0.7, as_count(3)),
  "counts, mean 30" = coarsened(0.7, as_count(30)),
  "heavy-tailed counts" = coarsened(0.7, function(x) floor(exp(2 * x + 1))),
  "heavy-tailed count, and whether it is high" = coarsened(
    0.9999, function(x) floor(exp(2 * x + 3)), function(y) as.numeric(y > 0)
  ),
  "zero-inflated, both" = coarsened(0.7, above_zero),
  "zero-inflated, one" = coarsened(0.7, above_zero, identity),
  "zero together or not at all" = list(truth = log(2), draw = function(n) {
    present <- rbinom(n, 1, 0.5)
    list(x = present * rexp(n), y = present * rexp(n))
  }),
  "3 categories" = noisy_labels(3, 0.5),
  "12 categories" = noisy_labels(12, 0.5),
  "26 categories, the same" = noisy_labels(26, 1),
  "26 categories, mostly the same" = noisy_labels(26, 0.8),
  "2 categories and continuous" = shifted_classes(c(0.9, 0.1), 2),
  "12 categories and continuous" = shifted_classes(rep(1 / 12, 12), 0.5),
  "given one cause, no link" = with_given(0, rnorm, identity),
  "given one cause" = with_given(0.3, rnorm, identity),
  "given a curved cause" = with_given(0.3, function(n) runif(n, -2, 2), function(z) z^2),
  "given a category" = with_given(0.3, function(n) factor(sample(5, n, TRUE)), as.integer),
  "given two causes" = with_given(0.3, function(n) cbind(rnorm(n), rnorm(n)), rowMeans)
)

estimate <- function(case, n, independent) {
  data <- case$draw(n)
  if (independent) data$y <- case$draw(n)$y
  mutual_info(data$x, data$y, data$given, method = method, threads = 1)
}

set.seed(1)
cat("| data | true | error, n = 4,000 | SD | error, n = 500 | independent, n = 60 |\n")
cat("| --- | ---: | ---: | ---: | ---: | ---: |\n")
for (name in names(cases)) {
  case <- cases[[name]]
  related <- replicate(20, estimate(case, 4000, FALSE))
  few <- replicate(40, estimate(case, 500, FALSE))
  unrelated <- replicate(100, estimate(case, 60, TRUE))
  cat(sprintf(
    "| %s | %.3f | %+.3f | %.3f | %+.3f | %.3f |\n", name, case$truth,
    mean(related) - case$truth, sd(related), mean(few) - case$truth, mean(unrelated)
  ))
}
