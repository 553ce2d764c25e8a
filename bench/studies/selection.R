# False and missed edges of ggm_select() beside qgraph, everything on its defaults.
#
#   Rscript bench/studies/selection.R [CACHE]
#
# ggmModSelect() takes minutes. With a directory CACHE, the peers' graphs are kept there.

library(condep)
source("bench/inputs/gaussian.R")

cache <- commandArgs(trailingOnly = TRUE)[1]
largest_stepwise <- 30 # ggmModSelect() takes about a minute for one data set of 60 variables.

cases <- merge(
  rbind(
    data.frame(generator = "condep", shape = c("random", "ring", "lattice", "hubs")),
    data.frame(generator = "huge", shape = c("random", "hub", "cluster", "band", "scale-free"))
  ),
  merge(data.frame(p = c(10, 10, 10, 20, 20, 30, 60, 80)), data.frame(n = c(100, 300, 1000)))
)
cases$seed <- seq_len(nrow(cases))

simulate_case <- function(case) {
  set.seed(case$seed)
  if (case$generator == "condep") {
    return(gaussian_model(case$p, case$n, case$shape))
  }
  made <- huge::huge.generator(case$n, case$p, case$shape, verbose = FALSE)
  list(graph = as.matrix(made$theta), data = as.data.frame(made$data))
}

peer_graphs <- function(data) {
  quietly <- function(call) suppressWarnings(suppressMessages(call))
  list(
    EBICglasso = quietly(qgraph::EBICglasso(stats::cor(data), nrow(data))),
    ggmModSelect = if (ncol(data) <= largest_stepwise) {
      quietly(qgraph::ggmModSelect(stats::cor(data), nrow(data), verbose = FALSE)$graph)
    }
  )
}

cached <- function(name, value) {
  if (is.na(cache)) {
    return(value)
  }
  file <- file.path(cache, paste0(name, ".rds"))
  if (!file.exists(file)) saveRDS(value, file)
  readRDS(file)
}

count_errors <- function(found, truth) {
  if (is.null(found)) {
    return(c(false = NA, missed = NA))
  }
  upper <- upper.tri(truth)
  c(false = sum(found != 0 & truth == 0 & upper), missed = sum(found == 0 & truth != 0 & upper))
}

errors <- simplify2array(lapply(split(cases, cases$seed), function(case) {
  model <- simulate_case(case)
  ours <- function(...) partial_cor(ggm_select(model$data, ...))
  graphs <- c(
    list(ggm_select = ours(), `score = "ebic"` = ours(score = "ebic")),
    cached(paste(case, collapse = "-"), peer_graphs(model$data))
  )
  vapply(graphs, count_errors, numeric(2), model$graph)
}))

print_table <- function(title, rows) {
  cat("\n", title, "\n\n", sep = "")
  writeLines(knitr::kable(rows))
}

# Each cell is false + missed = all wrong edges.
tally <- function(groups, used) {
  chosen <- c(split(which(used), groups[used]), list(all = which(used)))
  t(vapply(chosen, function(positions) {
    sums <- rowSums(errors[, , positions], dims = 2)
    ifelse(is.na(sums[1, ]), "", sprintf("%d + %d = %d", sums[1, ], sums[2, ], colSums(sums)))
  }, character(ncol(errors))))
}

small <- cases$p <= largest_stepwise
everything <- rep(TRUE, nrow(cases))
print_table(
  sprintf("False + missed edges in %d data sets of up to 30 variables:", sum(small)),
  tally(paste(cases$generator, cases$shape), small)
)
print_table("By rows:", tally(sprintf("n = %4d", cases$n), small))
print_table(
  sprintf("By variables, in all %d data sets:", nrow(cases)),
  tally(sprintf("p = %3d", cases$p), everything)
)
share_of <- function(peer, used) sum(errors[, "ggm_select", used]) / sum(errors[, peer, used])
print_table("The errors of ggm_select() as a share of the peer's:", round(rbind(
  `up to 30 variables` = vapply(c("EBICglasso", "ggmModSelect"), share_of, 0, small),
  all = c(share_of("EBICglasso", everything), NA)
), 3))

# The default gamma rises above 0.75 where pairs far outnumber rows. This shows why.
set.seed(1)
noise <- data.frame(p = c(10, 30, 100, 100, 1000, 1000), n = c(20, 100, 20, 500, 20, 200))
kept <- t(mapply(noise$p, noise$n, FUN = function(p, n) {
  rowMeans(replicate(if (p < 1000) 200 else 30, {
    data <- matrix(stats::rnorm(p * n), n)
    edges <- function(...) nrow(edge_table(ggm_select(data, ...)))
    c(default = edges(), `gamma = 0.75` = edges(gamma = 0.75))
  }))
}))
print_table("Mean number of edges kept in pure noise:", cbind(noise, round(kept, 2)))
