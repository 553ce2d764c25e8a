# Sets condep up, and runs its tests. Those that compare with a peer skip unless it is installed.
#
#   Rscript tools/test.R [PATTERN]    # PATTERN picks test files by name

source("tools/setup.R")
set_up(suggested = c("testthat", "callr", "future", "future.apply", "knitr"))

Sys.setenv(NOT_CRAN = "true")
pattern <- commandArgs(TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(pattern) > 0) pattern[1], package = "condep", load_package = "installed",
  reporter = "summary", stop_on_failure = FALSE
))

# An unexpected warning is a failure too.
failed <- results$failed > 0 | results$error | results$warning > 0
skipped <- results$skipped & !failed
cat(sprintf("%d passed, %d failed, %d skipped\n", sum(!failed & !skipped), sum(failed), sum(skipped)))
quit(status = as.integer(any(failed) || nrow(results) == 0))
