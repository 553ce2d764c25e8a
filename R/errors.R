# Errors and warnings are cli templates. Users' text goes in as a value ("{.val {name}}"), never
# pasted into the template, so that a column called `{x}` prints as it is.

abort_input <- function(message, class, call = parent.frame(), ..., .envir = parent.frame()) {
  cli::cli_abort(
    message, ...,
    class = c(paste0("condep_error_", class), "condep_error"), call = call, .envir = .envir
  )
}

warn_data <- function(message, class, ..., .envir = parent.frame()) {
  cli::cli_warn(
    message, ...,
    class = c(paste0("condep_warning_", class), "condep_warning"), .envir = .envir
  )
}

# `message` is plain text. cli's templates take milliseconds each, which would outlast most calls.
inform_data <- function(message, class, ...) {
  width <- getOption("cli.condition_width", getOption("width"))
  wrapped <- strwrap(message, width - 2, simplify = FALSE)
  rlang::inform(
    stats::setNames(vapply(wrapped, paste, "", collapse = "\n  "), names(message)), ...,
    class = c(paste0("condep_message_", class), "condep_message"), use_cli_format = FALSE
  )
}

# The core knows no names: it returns the kind of trouble and the indices involved.
is_failure <- function(x) is.object(x) && inherits(x, "condep_failure")

abort_damaged_result <- function(control) {
  abort_input(
    c("This result is damaged: its parts no longer fit together.",
      i = "Make it again. To change the edges of a fit, use {.fn ggm_add} or {.fn ggm_drop}."),
    class = "damaged_result", call = control$frame
  )
}

abort_memory <- function(control) {
  abort_input(
    c("There is not enough memory for this job.",
      i = "Use fewer columns or rows, or free some memory."),
    class = "memory", call = control$frame
  )
}
