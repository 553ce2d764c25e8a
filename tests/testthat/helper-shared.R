# Data that may not be shipped live in a folder `shared` beside the checkout, or at CONDEP_SHARED.
shared_file <- function(...) {
  folder <- Sys.getenv("CONDEP_SHARED", testthat::test_path("..", "..", "..", "shared"))
  path <- file.path(folder, ...)
  testthat::skip_if_not(all(file.exists(path)), "the shared data are absent")
  path
}
