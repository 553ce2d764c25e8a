# The default test of dep_scan(): its tail on unrelated columns, and its power beside three others.
# Usage: Rscript bench/studies/scan-test.R
library(condep)
source("bench/inputs/independence.R")
source("bench/inputs/studies.R")
set.seed(1)

# Two million pairs, which are independent of each other two at a time.
levels <- c(0.5, 0.05, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
tail_counts <- function(kinds, n) {
  p_values <- na.omit(dep_scan(unrelated_table(n, 2000, kinds), measures = NULL)$p_value)
  counts <- vapply(levels, function(level) sum(p_values <= level), 0)
  sprintf("%.2f", counts / (levels * length(p_values)))
}
tables <- c(as.list(names(column_kinds)), list(names(column_kinds)))
names(tables) <- c(names(column_kinds), "all of these")
for (n in c(23, 300)) {
  ratios <- t(vapply(tables, tail_counts, character(length(levels)), n))
  colnames(ratios) <- levels
  print_markdown(ratios, "columns", paste0(
    "n = ", n, ": p-values at or below each level, over the number expected (2 at 1e-6)."
  ))
}

# The peers' statistics get exact cut-offs from shuffled pairs; condep uses its own p-value.
noise <- c(
  line = 6, step = 5, parabola = 4, cubic = 3.5, circle = 0.9, cross = 1.2, `slow sine` = 3.5,
  `fast sine` = 2.5
)
statistics <- function(x, y) {
  c(
    Pearson = abs(cor(x, y)),
    `distance correlation` = dep_scan(cbind(x, y), measures = "dcor", test = FALSE)$dcor,
    TIC = glance(mic_fit(x, y, clumps = 5, estimator = "e"))$tic,
    xi = XICOR::xicor(x, y)
  )
}
power <- t(vapply(names(noise), function(shape) {
  pairs <- replicate(1000, shaped_pair(300, shape, noise[[shape]]), FALSE)
  null <- vapply(pairs, function(pair) statistics(pair$x, sample(pair$y)), numeric(4))
  found <- vapply(pairs, function(pair) statistics(pair$x, pair$y), numeric(4))
  ours <- vapply(pairs, function(pair) dep_test(pair$x, pair$y)$p.value, 0)
  c(dep_test = mean(ours <= 0.05), rowMeans(found > apply(null, 1, quantile, 0.95)))
}, numeric(5)))
rownames(power) <- paste0(names(noise), ", ", noise)
power <- rbind(power, mean = colMeans(power))
print_markdown(as_percent(power), "shape, noise", "Power (%) at 5%, n = 300.")

shapes <- c("line", "parabola", "circle", "fast sine")
worst <- vapply(shapes, function(shape) {
  max(replicate(1000, with(shaped_pair(300, shape, 0.3), dep_test(x, y)$p.value)))
}, 0)
print_markdown(
  cbind(`largest p-value` = format(worst, digits = 2)), "shape",
  "In 1,000 pairs with noise 0.3, n = 300. Among 10,000 others, a pair is found below 5e-6."
)
