# Wrong edges and seconds beside graphicalVAR(), on VAR(1) series of eight variables.
#
#   CONDEP_SHARED=DIR Rscript bench/studies/time-peer.R [DATA_SETS]
#
# DIR holds workloads.R. The peer takes some tens of seconds for each data set.

library(condep)
source(file.path(Sys.getenv("CONDEP_SHARED"), "workloads.R"))
options(condep.threads = 1)
sets <- as.integer(c(commandArgs(trailingOnly = TRUE), 12)[1])

wrong_edges <- function(lagged, same_time, truth) {
  c(
    lagged = sum((lagged != 0) != (truth$lagged != 0)),
    same_time = sum(((same_time != 0) != truth$adjacency)[upper.tri(same_time)])
  )
}

figures <- vapply(seq_len(sets), FUN.VALUE = numeric(6), function(seed) {
  truth <- lagged_series(8, c(100, 100, 250, 250, 600, 600)[(seed - 1) %% 6 + 1], seed)
  ours <- system.time(for (k in 1:50) fit <- ggm_select(dep_data(truth$data, time = TRUE)))
  theirs <- system.time(peer <- graphicalVAR::graphicalVAR(as.matrix(truth$data), verbose = FALSE))
  edges <- lag_table(fit)
  lagged <- replace(0 * truth$lagged, cbind(edges$from, edges$to), 1)
  c(
    condep = c(wrong_edges(lagged, partial_cor(fit), truth), seconds = ours[[1]] / 50),
    peer = c(wrong_edges(peer$PDC, peer$PCC, truth), seconds = theirs[[1]])
  )
})
print(round(rowSums(figures), 3))
