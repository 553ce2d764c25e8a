# How often does a test at 5% keep an edge that is absent, when the data are incomplete, ranked or
# ordinal? Prints a markdown table of percentages. Complete Gaussian data are the reference.
#
#   Rscript bench/studies/effective-sample-size.R
#
# plain n    the likelihood-ratio test with the number of rows as its sample size
# test       partial_cor_test()
# drop       the step test of ggm_drop(), from the complete graph
# prune      absent edges that ggm_prune() keeps
# found      real edges that ggm_prune() keeps
# coverage   of the true partial correlations by 95% intervals
# false, missed  edges of ggm_select() in one data set

library(condep)
source("bench/inputs/gaussian.R")
options(condep.threads = 1)
set.seed(as.integer(Sys.getenv("BENCH_SEED", "1")))

absent_pairs_wanted <- as.integer(Sys.getenv("BENCH_PAIRS", "2400"))

blank <- function(x, chance) replace(x, stats::runif(length(x)) < chance, NA)
skewed_items <- function(x) matrix(findInterval(x, stats::qnorm(c(0.7, 0.9))), nrow(x))
in_odd_columns <- function(x, change) {
  odd <- seq(1, ncol(x), by = 2)
  x[, odd] <- change(x[, odd])
  x
}

kind <- function(cor, observe) list(cor = cor, observe = observe)
kinds <- list(
  "complete" = kind("pearson", identity),
  "35% missing" = kind("pearson", function(x) blank(x, 0.35)),
  "35% missing, more where column 1 is high" = kind("pearson", function(x) {
    cbind(x[, 1], blank(x[, -1], ifelse(x[, 1] > 0, 0.55, 0.15)))
  }),
  "lognormal, 35% missing, normal scores" = kind("normal_scores", function(x) blank(exp(x), 0.35)),
  "lognormal, Spearman" = kind("spearman", exp),
  "35% missing, Spearman" = kind("spearman", function(x) blank(x, 0.35)),
  "five-level items" = kind("polychoric", function(x) matrix(findInterval(x, -1.5:1.5), nrow(x))),
  "skewed three-level items" = kind("polychoric", skewed_items),
  "such items, 20% missing" = kind("polychoric", function(x) blank(skewed_items(x), 0.2)),
  "such items and numbers" = kind("polychoric", function(x) in_odd_columns(x, skewed_items))
)

random_precision <- function(p, strength = 0.85) {
  edges <- graph_edges(p, sample(c("random", "ring", "hubs"), 1), degree = 3)
  links <- matrix(0, p, p)
  links[edges] <- stats::runif(nrow(edges), 0.4, 1) * sample(c(-1, -1, 1), nrow(edges), TRUE)
  links <- links + t(links)
  links - diag(min(eigen(links, only.values = TRUE)$values) / strength, p)
}

one_data_set <- function(kind, p, n) {
  precision <- random_precision(p)
  truth <- -stats::cov2cor(precision)[lower.tri(precision)]
  absent <- truth == 0
  x <- kind$observe(matrix(stats::rnorm(n * p), n) %*% chol(stats::cov2cor(solve(precision))))

  tests <- partial_cor_test(x, cor = kind$cor)
  complete <- ggm_fit(x, cor = kind$cor)
  dropped <- vapply(utils::head(sample(which(absent)), 30), function(pair) {
    ggm_steps(ggm_drop(complete, tests$from[pair], tests$to[pair]))$step_p_value
  }, 0)
  pruned <- partial_cor(ggm_prune(x, cor = kind$cor))[lower.tri(precision)] != 0
  selected <- partial_cor(ggm_select(x, cor = kind$cor))[lower.tri(precision)] != 0
  shares <- c(
    plain = mean(-n * log(1 - tests$pcor[absent]^2) > stats::qchisq(0.95, 1)),
    test = mean(tests$p_value[absent] < 0.05), drop = mean(dropped < 0.05),
    prune = mean(pruned[absent]), found = mean(pruned[!absent]),
    coverage = mean(tests$conf_low < truth & truth < tests$conf_high)
  )
  c(100 * shares, false = sum(selected & absent), missed = sum(!selected & !absent))
}

writeLines(c(
  "| data | p | n | plain n | test | drop | prune | found | coverage | false | missed |",
  "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |"
))
for (name in names(kinds)) {
  for (size in list(c(6, 200), c(10, 1000), c(20, 250), c(20, 1000))) {
    data_sets <- ceiling(absent_pairs_wanted / min(choose(size[1], 2) - size[1], 30))
    rates <- suppressMessages(replicate(data_sets, one_data_set(kinds[[name]], size[1], size[2])))
    cells <- c(name, size, sprintf("%.1f", rowMeans(rates)))
    writeLines(paste("|", paste(cells, collapse = " | "), "|"))
  }
}

# What Spearman's correlation makes of an absent edge, given infinitely many rows.
largest_bias <- replicate(1000, {
  precision <- random_precision(sample(c(6, 10, 20), 1), sample(c(0.85, 0.99, 0.999), 1))
  spearman <- 6 / pi * asin(stats::cov2cor(solve(precision)) / 2)
  max(0, abs(stats::cov2cor(solve(spearman))[precision == 0]))
})
cat("\nQuantiles of a model's largest bias under Spearman's correlation:\n")
print(round(stats::quantile(largest_bias, c(0.5, 0.9, 0.99)), 3))
