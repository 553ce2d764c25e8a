# Runs the tests on the installed condep, and ends with their count.
#
#   Rscript tools/run-tests.R [PATTERN]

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
cat(sum(!failed & !skipped), "passed,", sum(failed), "failed,", sum(skipped), "skipped\n")
quit(status = as.integer(any(failed) || nrow(results) == 0))
