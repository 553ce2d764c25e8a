# The default of ggm_bootstrap(): its cost on wide data, and its coverage on tall data.
#
#   Rscript bench/studies/bootstrap.R [RUNS]

library(condep)
source("bench/inputs/gaussian.R")
source("bench/inputs/studies.R")
options(condep.threads = 1)
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 40)[1])

chain <- function(n, p) {
  data <- matrix(stats::rnorm(n * p), n)
  for (j in 2:p) data[, j] <- 0.6 * data[, j - 1] + 0.8 * data[, j]
  data
}
seconds <- function(code) system.time(code)[["user.self"]]

set.seed(1)
shapes <- data.frame(
  n = c(200, 500, 100, 2000, 500, 100, 2000, 500, 100, 500),
  p = c(20, 50, 25, 100, 100, 50, 200, 200, 500, 600)
)
wide <- t(mapply(shapes$n, shapes$p, FUN = function(n, p) {
  data <- chain(n, p)
  fit <- ggm_select(data)
  times <- if (p < 500) 20 else 5
  fits <- seconds(for (k in seq_len(times)) ggm_select(data))
  cost <- seconds(default <- glance(ggm_bootstrap(fit, times)))
  by_rows <- if (p < 500) glance(ggm_bootstrap(fit, times, "rows"))$mean.edges else NA
  figures <- c(
    `pairs for each row` = choose(p, 2) / n, `edges of rows` = by_rows / default$edges,
    `edges of default` = default$mean.edges / default$edges, `time of default` = cost / fits
  )
  c(default = default$type, round(figures, 2))
}))
rownames(wide) <- paste(shapes$n, "x", shapes$p)
print_markdown(wide, "chain", "Edges and time of a resample, over those of the fit:")

# The truth is the partial correlation matrix of the model that gaussian_model() draws from.
tall <- t(vapply(c(200, 500, 2000), function(n) {
  rowMeans(replicate(runs, {
    model <- gaussian_model(20, n)
    boot <- ggm_bootstrap(ggm_select(model$data), 200)
    pairs <- edge_table(boot)
    truth <- model$pcor[cbind(pairs$from, pairs$to)]
    covered <- pairs$conf_low <= truth & truth <= pairs$conf_high
    nodes <- node_table(boot)
    strength <- rowSums(abs(model$pcor)) - 1
    c(
      `by rows` = boot$type == "rows", edges = mean(covered[truth != 0]),
      `other pairs` = mean(covered[truth == 0]),
      strength = mean(nodes$strength_low <= strength & strength <= nodes$strength_high)
    )
  }))
}, numeric(4)))
rownames(tall) <- c(200, 500, 2000)
print_markdown(
  as_percent(tall, 1), "rows", sprintf("Coverage of 95%% intervals, 20 variables, %d runs:", runs)
)
