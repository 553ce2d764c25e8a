# False and missed edges of ggm_select(): of its two searches on wide data, and then beside qgraph,
# everything on its defaults.
#
#   Rscript bench/studies/selection.R [--wide | CACHE]
#
# --wide stops after the first part. ggmModSelect() takes minutes; with a directory CACHE, the
# peers' graphs are kept there.

library(condep)
source("bench/inputs/gaussian.R")

cache <- commandArgs(trailingOnly = TRUE)[1]

count_errors <- function(found, truth) {
  if (is.null(found)) {
    return(c(false = NA, missed = NA))
  }
  upper <- upper.tri(truth)
  c(false = sum(found != 0 & truth == 0 & upper), missed = sum(found == 0 & truth != 0 & upper))
}

print_table <- function(title, rows) {
  cat("\n", title, "\n\n", sep = "")
  writeLines(knitr::kable(rows))
}

wide_size <- 250
wide_designs <- alist(
  `random, n = 200` = gaussian_model(wide_size, 200),
  `degree 10, n = 1000` = gaussian_model(wide_size, 1000, degree = 10),
  `hubs, n = 150` = gaussian_model(wide_size, 150, "hubs", slack = 0.02),
  `lattice, n = 100` = gaussian_model(wide_size, 100, "lattice", slack = 0.001),
  `lattice, n = 500` = gaussian_model(wide_size, 500, "lattice", slack = 0.001),
  `tree, n = 25` = tree_model(wide_size, 25, 0.85),
  `tree, n = 100` = tree_model(wide_size, 100, 0.9),
  `1 hidden factor, n = 100` = hidden_factor_model(wide_size, 100, 1, 1),
  `3 hidden factors, n = 500` = hidden_factor_model(wide_size, 500, 3, 1),
  `3 weak hidden factors, n = 300` = hidden_factor_model(wide_size, 300, 3, 0.25),
  `10 hidden factors, n = 200` = hidden_factor_model(wide_size, 200, 10, 2),
  `10 observed factors, n = 50` = observed_factor_model(wide_size, 50, 10),
  `10 observed factors, n = 300` = observed_factor_model(wide_size, 300, 10),
  `ring, n = 30` = gaussian_model(wide_size, 30, "ring", slack = 0.001),
  `ring, n = 100` = gaussian_model(wide_size, 100, "ring", slack = 0.01),
  `tree, n = 40` = tree_model(wide_size, 40, 0.7),
  `10 observed factors, n = 150` = observed_factor_model(wide_size, 150, 10),
  `10 observed factors, n = 1000` = observed_factor_model(wide_size, 1000, 10),
  `4 observed factors, n = 300` = observed_factor_model(wide_size, 300, 4)
)
set.seed(2027)
wide <- t(vapply(wide_designs, function(design) {
  rowSums(replicate(3, {
    model <- eval(design)
    by_search <- lapply(c(likelihood = "likelihood", nodewise = "nodewise"), function(search) {
      time <- system.time(gcFirst = FALSE, fit <- ggm_select(model$data, search = search))
      c(count_errors(partial_cor(fit), model$graph), seconds = time[["user.self"]])
    })
    c(unlist(by_search), chosen = ggm_select(model$data)$procedure$search == "nodewise")
  }))
}, numeric(7)))
print_table(
  "Three data sets of 250 variables each, and for how many the default is nodewise:",
  round(rbind(wide, `where it always is` = colSums(wide[wide[, "chosen"] == 3, ])), 1)
)
if (identical(cache, "--wide")) quit()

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

errors <- simplify2array(lapply(split(cases, cases$seed), function(case) {
  model <- simulate_case(case)
  ours <- function(...) partial_cor(ggm_select(model$data, ...))
  graphs <- c(
    list(ggm_select = ours(), `score = "ebic"` = ours(score = "ebic")),
    cached(paste(case, collapse = "-"), peer_graphs(model$data))
  )
  vapply(graphs, count_errors, numeric(2), model$graph)
}))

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
