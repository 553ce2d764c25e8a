# False and found edges among rare events, mostly-zero columns and long tails: 500 rows of 40
# columns, of which five pairs are related and all others independent.
#
#   Rscript bench/studies/rare-events.R
#
# false, found  edges of ggm_select(); five are real
# test, prune   percentage of absent edges that partial_cor_test() and ggm_prune() keep at 5%
# holm          percentage of tables with a false edge after Holm's adjustment

library(condep)
options(condep.threads = 1)
set.seed(as.integer(Sys.getenv("BENCH_SEED", "1")))

above <- function(z, share) pmax(z - stats::qnorm(1 - share), 0)
shapes <- list(
  "Gaussian" = identity,
  "1% events" = function(z) sign(above(z, 0.01)),
  "5% events" = function(z) sign(above(z, 0.05)),
  "20% events" = function(z) sign(above(z, 0.2)),
  "counts, 95% zeros" = function(z) ceiling(4 * above(z, 0.05)),
  "signed, 96% zeros" = function(z) sign(z) * above(abs(z), 0.02),
  "lognormal" = exp,
  "5% events, 10% missing" = function(z) replace(sign(above(z, 0.05)), stats::runif(z) < 0.1, NA)
)

one_table <- function(shape) {
  z <- matrix(stats::rnorm(500 * 40), 500, dimnames = list(NULL, 1:40))
  z[, 6:10] <- 0.8 * z[, 1:5] + 0.6 * z[, 6:10]
  x <- shape(z)
  x <- x[, colSums(x != 0, na.rm = TRUE) > 1]
  is_real <- function(edges) paste(edges$from, edges$to) %in% paste(1:5, 6:10)
  tests <- partial_cor_test(x)
  absent <- tests[!is_real(tests), ]
  selected <- is_real(edge_table(ggm_select(x)))
  c(
    false = sum(!selected), found = sum(selected), test = 100 * mean(absent$p_value < 0.05),
    prune = 100 * sum(!is_real(edge_table(ggm_prune(x)))) / nrow(absent),
    holm = 100 * any(absent$p_adjusted < 0.05)
  )
}

# Two columns of rare events can come out as copies, which are refused.
mean_rates <- function(shape) {
  rowMeans(na.rm = TRUE, replicate(40, tryCatch(
    suppressMessages(one_table(shape)),
    condep_error_collinear_columns = function(error) rep(NA, 5)
  )))
}
rates <- vapply(shapes, mean_rates, numeric(5))
writeLines(knitr::kable(t(rates), digits = c(2, 2, 1, 1, 0)))
