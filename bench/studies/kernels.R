# What the second thread and AVX2 are worth, and that neither changes an answer.
#
#   Rscript bench/studies/kernels.R

measure <- function(threads) {
  library(condep)
  source("bench/harness.R", local = TRUE)
  source("bench/inputs/gaussian.R", local = TRUE)
  options(condep.threads = threads)
  set.seed(1)
  long <- gaussian_model(200, 20000)$data
  wide <- gaussian_model(500, 300)$data
  small <- gaussian_model(50, 500)$data
  calls <- alist(
    "partial_cor, 20,000 x 200" = partial_cor(long),
    "ggm_prune, p = 50" = ggm_prune(small),
    "ggm_select, p = 500" = ggm_select(wide),
    "ggm_bootstrap, p = 50, 100 resamples" = {
      withr::with_seed(1, edge_table(ggm_bootstrap(ggm_select(small), 100)))
    },
    "mic, n = 20,000" = mic(long$x1, long$x2),
    "mutual_info, n = 20,000" = mutual_info(long$x1, long$x2),
    "dep_scan, 500 x 50" = dep_scan(small)
  )
  lapply(calls, time_call, environment())
}

run <- function(threads, ...) callr::r(measure, list(threads), env = c(R_TESTS = "", ...))
runs <- list(run(1), run(2), run(1, CONDEP_NO_AVX2 = "1"))
seconds <- sapply(runs, function(run) vapply(run, `[[`, 0, "seconds"))
values <- lapply(runs, lapply, `[[`, "value")
writeLines(knitr::kable(digits = 2, data.frame(
  `gain from two threads` = seconds[, 1] / seconds[, 2],
  `gain from AVX2` = seconds[, 3] / seconds[, 1],
  `same bits` = mapply(identical, values[[1]], values[[2]]) &
    mapply(identical, values[[1]], values[[3]]),
  check.names = FALSE
)))
