# Whether the shares of dag_bootstrap() tell how often fresh data would give an edge, and whether it
# is real. It sets how much stricter the score is on a resample.
#
#   Rscript bench/studies/dag-bootstrap.R
library(condep)
for (file in c("dag", "learn", "studies")) source(sprintf("bench/inputs/%s.R", file))
options(condep.threads = 1, cli.progress_show_after = Inf)

settings <- list(
  "10 nodes, 300 rows" = list("normal", "sparse", 10, 300, seeds = 1:6),
  "30 nodes, 200 rows" = list("normal", "sparse", 30, 200, seeds = 1:2),
  "30 nodes, 2,000 rows" = list("normal", "sparse", 30, 2000, seeds = 1:2),
  "100 nodes, 80 rows" = list("normal", "sparse", 100, 80, seeds = 1),
  "20 categories, 1,000 rows" = list("categories", "child", NA, 1000, seeds = 1:2),
  "20 mixed, 500 rows" = list("mixed", "sparse", 20, 500, seeds = 1:2)
)
strictness <- c(`plain score` = 1, default = NA, `twice the prices` = 2)
times <- 30

upper <- function(square) square[upper.tri(square)]
skeleton <- function(dag, names) upper(class_matrix(dag, names) | t(class_matrix(dag, names)))

shares_of <- function(dag, names, factor) {
  # On wide data the plain score finds several times too many edges, and takes minutes.
  if (isTRUE(factor == 1) && length(names) > dag$learned$n) {
    return(rep(NA, choose(length(names), 2)))
  }
  job <- condep:::learning_job(dag)
  if (!is.na(factor)) job$options$strictness <- factor
  draws <- condep:::resample("learn_bootstrap_cpp", job, times, condep:::run_control())
  ends <- condep:::placed_pairs(draws$edges, draws$value, dag$learned$places)$pairs
  places <- ends[, 1] + length(names) * (ends[, 2] - 1)
  upper(matrix(tabulate(places, length(names)^2), length(names))) / times
}

# A row for each pair: whether it is real and learned, and its shares in fresh data and resamples.
pairs_of <- function(setting, seed) {
  known <- do.call(known_dag, c(setting[1:3], setting[[4]] * times, seed))
  names <- names(known$data)
  dags <- lapply(split(known$data, seq_len(times)), dag_learn)
  found <- sapply(dags, skeleton, names)
  cbind(
    real = upper(known$graph | t(known$graph)), learned = found[, 1], fresh = rowMeans(found[, -1]),
    sapply(strictness, shares_of, dag = dags[[1]], names = names)
  )
}

pairs <- lapply(settings, function(setting) {
  do.call(rbind, lapply(setting$seeds, pairs_of, setting = setting))
})
report <- function(title, measure) {
  cells <- t(sapply(pairs, function(rows) apply(rows[, -(1:3)], 2, measure, as.data.frame(rows))))
  print_markdown(round(cells, 2), "data", title)
}
report("Edges in a resample, over those in fresh data", function(share, all) {
  sum(share) / sum(all$fresh)
})
report("Squared error of the shares against fresh data, for each real edge", function(share, all) {
  sum((share - all$fresh)^2) / sum(all$real)
})
report("The same against the true edges", function(share, all) {
  sum((share - all$real)^2) / sum(all$real)
})

all <- do.call(rbind, pairs)
bands <- c(0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
for (what in c("fresh", "real")) {
  cells <- apply(all[, -(1:3)], 2, function(share) tapply(all[, what], cut(share, bands), mean))
  title <- c(fresh = "Per cent found in fresh data", real = "Per cent real")[[what]]
  print_markdown(as_percent(cells), "inclusion", title)
}
