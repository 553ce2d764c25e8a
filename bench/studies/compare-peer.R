# The power and time of ggm_compare() beside NetworkComparisonTest::NCT(), on the same data.
#
#   Rscript bench/studies/compare-peer.R [RUNS [FILE]]
#
# NCT() takes minutes. With a FILE, its results are kept there and read again.

library(condep)
source("bench/inputs/groups.R")
source("bench/inputs/studies.R")
options(condep.threads = 1)
arguments <- commandArgs(trailingOnly = TRUE)
runs <- as.integer(c(arguments, 40)[1])
peer_permutations <- 59

set.seed(1)
cases <- expand.grid(run = seq_len(runs), change = names(network_changes))
tables <- lapply(cases$change, function(change) {
  pcor <- ring_network()
  stack_groups(network_rows(pcor, 250), network_rows(network_changes[[change]](pcor), 500))
})
bfi <- stats::na.omit(psych::bfi[1:26])
names(bfi)[26] <- "group"

# The p-values, and the seconds for each permutation.
by_peer <- function(data) {
  parts <- split(data[names(data) != "group"], data$group)
  seconds <- system.time(gcFirst = FALSE, found <- NetworkComparisonTest::NCT(
    parts[[1]], parts[[2]], it = peer_permutations, progressbar = FALSE, verbose = FALSE
  ))[["user.self"]]
  c(found$nwinv.pval, found$glstrinv.pval, seconds / peer_permutations)
}
by_condep <- function(data) {
  seconds <- system.time(found <- ggm_compare(data, "group"), gcFirst = FALSE)[["user.self"]]
  c(found$p_value, seconds / found$permutations)
}

if (isTRUE(file.exists(arguments[2]))) {
  peer <- readRDS(arguments[2])
} else {
  peer <- t(suppressMessages(vapply(c(tables, list(bfi)), by_peer, numeric(3))))
  if (!is.na(arguments[2])) saveRDS(peer, arguments[2])
}
set.seed(2)
own <- t(vapply(c(tables, list(bfi)), by_condep, numeric(2)))

simulated <- seq_along(tables)
rejected <- t(rowsum(1 * (cbind(own[, 1], peer[, 1:2])[simulated, ] <= 0.05), cases$change)) / runs
rownames(rejected) <- c("ggm_compare()", "NCT(), structure", "NCT(), strength")
print_markdown(
  as_percent(rejected), "", sprintf("Rejected, of %d runs; 12 variables; 250 and 500 rows:", runs)
)
times <- 1000 * cbind(`ggm_compare()` = own[, 2], `NCT()` = peer[, 3])
times <- rbind(simulated = colMeans(times[simulated, ]), bfi = times[-simulated, ])
print_markdown(
  signif(cbind(times, ratio = times[, 2] / times[, 1]), 3), "data",
  "Milliseconds of the whole call, for each permutation:"
)
