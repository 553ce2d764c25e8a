# Installs condep from this checkout, with the packages it needs. The other scripts source this.
#
# Packages that R already has are used as they are. Anything missing, and condep itself, goes into
# .library/ in the checkout, so that nothing outside it changes.

library_folder <- file.path(getwd(), ".library", paste0("R-", getRversion()[, 1:2]))
dir.create(library_folder, recursive = TRUE, showWarnings = FALSE)
.libPaths(c(library_folder, .libPaths()))
Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
if (!nzchar(Sys.getenv("MAKEFLAGS"))) {
  Sys.setenv(MAKEFLAGS = paste0("-j", min(parallel::detectCores(), 4, na.rm = TRUE)))
}

# testthat needs fs, which needs libuv's headers unless CMake can build the copy that it carries.
if (nzchar(Sys.which("cmake"))) Sys.setenv(USE_BUNDLED_LIBUV = "1")

# The least version of each package in the given fields of DESCRIPTION.
required_versions <- function(fields) {
  entries <- trimws(unlist(strsplit(read.dcf("DESCRIPTION", fields), ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=|[ )]", "", entries), "0.0")
  stats::setNames(versions, sub("[ (].*", "", entries))
}

lacking <- function(versions) {
  is_present <- function(package) {
    nzchar(system.file(package = package)) && utils::packageVersion(package) >= versions[[package]]
  }
  Filter(Negate(is_present), names(versions))
}

# `suggested` names the suggested packages to install as well.
set_up <- function(suggested = character()) {
  versions <- c(
    required_versions(c("Imports", "LinkingTo")), required_versions("Suggests")[suggested]
  )
  if (length(lacking(versions)) > 0) {
    if (!interactive() && identical(getOption("repos")[["CRAN"]], "@CRAN@")) {
      utils::chooseCRANmirror(ind = 1, local.only = TRUE)
    }
    utils::install.packages(lacking(versions), lib = library_folder)
  }
  if (length(lacking(versions)) > 0) {
    stop("Could not install ", toString(lacking(versions)), "; the reason is above.", call. = FALSE)
  }
  status <- tools::Rcmd(c("INSTALL", paste0("--library=", shQuote(library_folder)), "."))
  if (status != 0) stop("Could not install condep; the reason is above.", call. = FALSE)
}
