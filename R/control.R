# What the core needs to run a job: the threads asked for, and the frame that owns the progress
# bar, which closes however that frame ends. It is an environment, so that the jobs of one call
# count as one wait and share one bar. src/host.cpp calls thread_count() and poll().
run_control <- function(threads = NULL, frame = parent.frame()) {
  force(frame)
  if (!is.null(threads)) threads <- check_count(threads, call = frame)
  environment()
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

seconds_before_progress <- 2

# Called many times a second while a job runs. A total of 0 is unknown.
poll <- function(control, label = "Working", done = 0, total = 0) {
  if (!is.null(getOption("condep.lifeline"))) check_lifeline()
  now <- proc.time()[["elapsed"]]
  control$started <- control$started %||% now
  if (now - control$started >= max(seconds_before_progress, getOption("cli.progress_show_after"))) {
    show_progress(control, label, done, total)
  }
}

# A bar belongs on the user's console: not in a knitted document, nor on a worker.
shows_progress <- function() {
  !isTRUE(getOption("knitr.in.progress")) && !isTRUE(getOption("condep.worker")) &&
    !identical(getOption("cli.progress_show_after"), Inf)
}

# The bar opens late, so cli's estimate of the time left would be wrong.
show_progress <- function(control, label, done, total) {
  if (!shows_progress()) {
    return(invisible())
  }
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
    bar <- control$bar <- list(id = id, label = label, total = total)
  }
  cli::cli_progress_update(
    id = bar$id, set = if (total > 0) min(done, total) else done, force = is_new
  )
  invisible(bar)
}

# A seed for the core's random streams, from R's generator.
draw_seed <- function() sample.int(2^50, 1L) - 1
