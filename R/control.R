# What the core needs to run a job: the threads asked for, and the frame that owns the progress
# bar, which closes however that frame ends. src/host.cpp calls the functions below, and sets
# `started` and `bar` in place, so that the jobs of one call count as one wait.
run_control <- function(threads = NULL, frame = parent.frame()) {
  list(
    threads = if (!is.null(threads)) check_count(threads, call = frame), frame = frame,
    started = NULL, bar = NULL
  )
}

thread_count <- function(control) {
  threads <- control$threads %||% getOption("condep.threads") %||% available_cores()
  check_count(threads, arg = "getOption(\"condep.threads\")", call = control$frame)
}

# Counting cores takes milliseconds, as long as many whole jobs, so it happens at most every few
# seconds. A forked worker counts again: it usually has fewer.
available_cores <- local({
  cores <- NULL
  counted_in <- 0
  fresh_until <- 0
  function() {
    now <- proc.time()[["elapsed"]]
    if (counted_in != Sys.getpid() || now > fresh_until) {
      cores <<- parallelly::availableCores()
      counted_in <<- Sys.getpid()
      fresh_until <<- now + 5
    }
    cores
  }
})

# Returns the next `control$bar`. A total of 0 is unknown. The bar opens late, so cli's estimate of
# the time left would be wrong.
show_progress <- function(control, label, done, total) {
  bar <- control$bar
  is_new <- !identical(bar$label, label) || bar$total != total
  if (is_new) {
    if (!is.null(bar)) cli::cli_progress_done(bar$id)
    id <- cli::cli_progress_bar(
      label,
      total = if (total > 0) total else NA,
      format = if (total > 0) {
        "{cli::pb_name}{cli::pb_bar} {cli::pb_percent}"
      } else {
        "{cli::pb_spin} {cli::pb_name}{if (cli::pb_current > 0) cli::pb_current}"
      },
      current = FALSE, auto_terminate = FALSE, .envir = control$frame
    )
    bar <- list(id = id, label = label, total = total)
  }
  cli::cli_progress_update(
    id = bar$id, set = if (total > 0) min(done, total) else done, force = is_new
  )
  bar
}
