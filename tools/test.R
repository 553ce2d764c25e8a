# Sets condep up, and runs its tests. Those that compare with a peer skip unless it is installed.
#
#   Rscript tools/test.R [PATTERN]    # PATTERN picks test files by name

source("tools/setup.R")
set_up(suggested = c("testthat", "callr", "future", "future.apply", "knitr"))
source("tools/run-tests.R")
