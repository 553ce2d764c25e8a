# Runs lintr, clang-format, clang-tidy and the compiler's warnings, as errors.
#
#   Rscript tools/lint.R [FILE...]    # without files: all the code that git tracks
#
# lintr looks names up in the installed package, so install it first.

files <- commandArgs(TRUE)
if (length(files) == 0) files <- system2("git", "ls-files", stdout = TRUE)
files <- files[!grepl("RcppExports|^src/units/", files)]
sources <- grep("\\.cpp$", files, value = TRUE)
cpp_files <- grep("\\.(cpp|h)$", files, value = TRUE)

libraries <- vapply(c("Rcpp", "RcppEigen", "BH"), function(package) {
  system.file("include", package = package)
}, "")
flags <- c(
  "-std=c++17", "-DNDEBUG", "-Isrc", "-Wall", "-Wextra", "-Werror",
  paste0("-isystem", shQuote(c(R.home("include"), libraries[nzchar(libraries)])))
)

runs_clean <- function(command, arguments) {
  output <- suppressWarnings(system2(command, arguments, stdout = TRUE, stderr = TRUE))
  clean <- is.null(attr(output, "status"))
  if (!clean) writeLines(output)
  clean
}

lints_clean <- function(file) {
  lints <- lintr::lint(file)
  # Outside R/, names come from sourced files and from a job's set-up, which lintr cannot see.
  if (!startsWith(file, "R/")) {
    lints <- lints[vapply(lints, `[[`, "", "linter") != "object_usage_linter"]
  }
  if (length(lints) > 0) print(lints)
  length(lints) == 0
}

compiles_clean <- function(file) {
  compiled <- runs_clean("g++", c(flags, "-fsyntax-only", file))
  runs_clean("clang-tidy", c("--quiet", file, "--", flags)) && compiled
}

# A second R function of one name silently replaces the first, and so may a second C++ class.
names_are_unique <- function(files, definition) {
  lines <- grep(definition, unlist(lapply(files, readLines)), value = TRUE, perl = TRUE)
  names <- sub(paste0(definition, ".*"), "\\1", lines, perl = TRUE)
  if (anyDuplicated(names)) cat("Defined twice:", names[duplicated(names)], "\n")
  !anyDuplicated(names)
}

all_clean <- function(files, is_clean) {
  cores <- getOption("mc.cores", 1L)
  all(vapply(parallel::mclapply(files, is_clean, mc.cores = cores), isTRUE, NA))
}

invisible(loadNamespace("parallel")) # It sets mc.cores from the variable MC_CORES.
clean <- c(
  names_are_unique(list.files("R", full.names = TRUE), "^([\\w.]+) <- "),
  names_are_unique(
    list.files("src", "\\.h$", full.names = TRUE, recursive = TRUE),
    "^(?:enum class|class|struct) (\\w+) [{:]"
  ),
  all_clean(grep("\\.(R|Rmd)$", files, value = TRUE), lints_clean),
  length(cpp_files) == 0 || runs_clean("clang-format", c("--dry-run", "--Werror", cpp_files)),
  all_clean(sources, compiles_clean)
)
quit(status = as.integer(!all(clean)))
