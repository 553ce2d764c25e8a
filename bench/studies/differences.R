# The level and power of ggm_differences(). In a ring whose edges are 0.35 and 0.2 in turn, all
# nodes have one strength, and every second edge has one size.
#
#   Rscript bench/studies/differences.R [RUNS]

library(condep)
source("bench/inputs/groups.R")
source("bench/inputs/studies.R")
options(condep.threads = 1)
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 100)[1])

size <- 8
pcor <- matrix(0, size, size, dimnames = rep(list(paste0("V", 1:size)), 2))
pcor[cbind(1:size, c(2:size, 1))] <- c(0.35, 0.2)
pcor <- pcor + t(pcor)
truth <- function(terms) pcor[do.call(rbind, strsplit(terms, " -- "))]
rows <- function(n) network_rows(pcor, n)
pairs_of_nodes <- rep(1:4, each = 2)

designs <- alist(
  `100 rows` = ggm_bootstrap(ggm_select(rows(100)), 199),
  `300 rows` = ggm_bootstrap(ggm_select(rows(300)), 199),
  `1,500 rows` = ggm_bootstrap(ggm_select(rows(1500)), 199),
  `300 rows, parametric` = ggm_bootstrap(ggm_select(rows(300), cor = "pearson"), 199, "parametric"),
  `30 clusters of 10` = {
    id <- rep(1:30, 10)
    data <- dep_data(cbind(rows(300) + 0.6 * rows(30)[id, ], id), cluster = "id")
    ggm_bootstrap(ggm_select(data), 199)
  }
)

set.seed(1)
rates <- t(vapply(designs, FUN.VALUE = numeric(6), function(design) {
  rowMeans(na.rm = TRUE, replicate(runs, {
    boot <- eval(design)
    edges <- if (length(coef(boot)) > 1) ggm_differences(boot)
    is_equal <- if (!is.null(edges)) truth(edges$first) == truth(edges$second)
    strength <- ggm_differences(boot, "strength")
    rejected <- function(...) mean(ggm_differences(boot, ...)$p_value <= 0.05)
    c(
      `equal edges` = mean(edges$p_value[is_equal] <= 0.05),
      `unequal edges` = mean(edges$p_value[is_equal == FALSE] <= 0.05),
      strength = mean(strength$p_value <= 0.05),
      `any strength, adjusted` = any(strength$p_adjusted <= 0.05),
      `expected influence` = rejected("expected_influence"),
      `bridge strength` = rejected("bridge_strength", groups = pairs_of_nodes)
    )
  }))
}))
print_markdown(as_percent(rates, 1), "data", sprintf("Rejected at 5%%, in %d runs:", runs))

# Six nodes with five weak edges each, which a fit mostly misses, and four with one strong edge.
pcor <- matrix(0, 10, 10)
pcor[1:6, 1:6] <- 0.08 * (1 - diag(6))
pcor[cbind(7:10, c(8, 7, 10, 9))] <- 0.4
rejected <- replicate(runs, {
  mean(ggm_differences(ggm_bootstrap(ggm_select(rows(500)), 199), "strength")$p_value <= 0.05)
})
cat(sprintf("\nEqual strengths of unlike edges: %.1f%% rejected.\n", 100 * mean(rejected)))
