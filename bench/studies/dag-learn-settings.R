# The wrong pairs of dag_learn() under other settings and with missing categories, and its edges on
# pure noise. The seeds are not those of dag-learn.R.
#
#   Rscript bench/studies/dag-learn-settings.R
library(condep)
for (file in c("dag", "learn", "studies")) source(sprintf("bench/inputs/%s.R", file))
options(condep.threads = 1, cli.progress_show_after = Inf)

samples_of <- function(kind, shapes, size, rows, seeds = 11:12) {
  cases <- expand.grid(shape = shapes, rows = rows, seed = seeds, stringsAsFactors = FALSE)
  Map(known_dag, kind, cases$shape, size, cases$rows, cases$seed)
}
groups <- list(
  `10 nodes` = samples_of("normal", "sparse", 10, c(200, 2000), 11:16),
  dense = samples_of("normal", "dense", 25, 1000, 11:14),
  hubs = samples_of("normal", "hubs", 50, c(200, 2000)),
  networks = samples_of("normal", c("insurance", "alarm"), NA, c(300, 3000)),
  categories = samples_of("categories", c("child", "insurance", "alarm"), NA, c(500, 3000)),
  mixed = samples_of("mixed", "sparse", 30, c(500, 3000))
)

errors_in <- function(samples, ..., holes = 0) {
  sum(vapply(samples, function(known) {
    data <- known$data
    data[matrix(stats::runif(prod(dim(data))) < holes, nrow(data))] <- NA
    classes <- list(dag_learn(data, ...), dag_cpdag(known$graph + 0))
    do.call(wrong_pairs, lapply(classes, class_matrix, names(data)))
  }, 0))
}

settings <- list(
  default = list(), `gamma = 0.25` = list(gamma = 0.25), `gamma = 0.5` = list(gamma = 0.5),
  `gamma = 1` = list(gamma = 1), `gamma = 1.5` = list(gamma = 1.5),
  `no restarts` = list(restarts = 0), `30 restarts` = list(restarts = 30),
  `5% missing` = list(holes = 0.05), `20% missing` = list(holes = 0.2)
)
wrong <- t(sapply(settings, function(setting) {
  vapply(groups, function(samples) do.call(errors_in, c(list(samples), setting)), 0)
}))
print_markdown(cbind(wrong, all = rowSums(wrong)), "setting", "Wrong pairs")

noise <- list(
  numbers = stats::rnorm, `10% events` = function(count) stats::rbinom(count, 1, 0.1),
  `3 levels` = function(count) sample(letters[1:3], count, TRUE),
  `8 uneven levels` = function(count) sample(letters[1:8], count, TRUE, 0.5^(1:8))
)
shapes <- list(`50 x 10` = c(50, 10), `50 x 100` = c(50, 100), `1,000 x 30` = c(1000, 30))
set.seed(1)
edges <- sapply(shapes, function(shape) {
  vapply(noise, function(draw) {
    mean(replicate(20, {
      data <- as.data.frame(matrix(draw(prod(shape)), shape[1]))
      codes <- lapply(data, function(x) match(x, unique(x)))
      distinct <- vapply(codes, max, 0)
      is_usable <- distinct == nrow(data) | !duplicated(codes) & distinct > 1
      nrow(edge_table(dag_learn(dep_data(data[is_usable]))))
    }))
  }, 0)
})
print_markdown(edges, "noise", "Edges on average")

# A chain of six categories beside four unrelated ones, in few rows.
false_edges <- function(levels, rows, holes) {
  mean(replicate(20, {
    data <- replicate(10, sample(levels, rows, TRUE))
    for (j in 2:6) data[, j] <- ifelse(stats::runif(rows) < 0.4, data[, j - 1], data[, j])
    data[stats::runif(length(data)) < holes] <- NA
    dag <- suppressWarnings(dag_learn(as.data.frame(matrix(letters[data], rows))))
    sum(abs(dag$from - dag$to) > 1 | pmax(dag$from, dag$to) > 6)
  }))
}
set.seed(1)
few <- expand.grid(levels = c(2, 3, 5), rows = c(50, 100, 300))
false <- cbind(
  complete = mapply(false_edges, few$levels, few$rows, 0),
  `25% missing` = mapply(false_edges, few$levels, few$rows, 0.25)
)
rownames(false) <- paste(few$levels, "levels,", few$rows, "rows")
print_markdown(false, "categories", "False edges beside a chain")
