# How a job is described, timed and reported. bench/run.R runs the jobs in bench/jobs/.

# One row of the table.
#   setup    code that makes the inputs; runs once, after set.seed(), and is not timed
#   ours     the condep call
#   peers    alist(name = call); the fastest that is installed counts. Name a peer after its
#            package ("minerva::mine_stat"); any other name is a baseline that always runs
#   target   how many times faster than the peer `ours` should be; NA for no target
#   agree    a check that both gave the same answer, using `ours` and `peer` (the fastest's result)
#   threads  for `ours`
job <- function(name, setup, ours, peers = list(), target = 2, agree = NULL, threads = 1) {
  list(
    name = name, setup = substitute(setup), ours = substitute(ours), peers = peers,
    target = target, agree = substitute(agree), threads = threads,
    env = parent.frame()
  )
}

seconds_now <- function() as.numeric(bench::hires_time())

# The median seconds for one call, from batches that fill about `budget` seconds. A call slower
# than that runs once; the first run of a quicker one only warms up.
time_call <- function(call, inputs, budget = 0.15) {
  run <- eval(call("function", NULL, call), inputs)
  time_batch <- function(size) {
    start <- seconds_now()
    for (i in seq_len(size)) run()
    (seconds_now() - start) / size
  }
  start <- seconds_now()
  value <- run()
  seconds <- seconds_now() - start
  if (seconds < 8 * budget) seconds <- time_batch(1)
  if (seconds < budget) {
    size <- ceiling(budget / 10 / time_batch(1))
    seconds <- stats::median(replicate(if (size > 1) 7 else 3, time_batch(size)))
  }
  list(seconds = seconds, value = value)
}

# How far one call raises the process's peak resident memory, in MB. Linux only.
peak_memory <- function(call, inputs) {
  status <- function(field) {
    line <- grep(field, readLines("/proc/self/status"), value = TRUE)
    as.numeric(gsub("\\D", "", line)) / 1024
  }
  if (!file.exists("/proc/self/clear_refs")) {
    return(NA)
  }
  gc(full = FALSE)
  cat("5", file = "/proc/self/clear_refs")
  before <- status("VmRSS")
  eval(call, inputs)
  max(status("VmHWM") - before, 0)
}

is_available <- function(peer) {
  !grepl("::", peer) || requireNamespace(sub("::.*", "", peer), quietly = TRUE)
}

run_job <- function(job, seed) {
  inputs <- new.env(parent = job$env)
  set.seed(seed)
  eval(job$setup, inputs)
  withr::local_options(condep.threads = job$threads)
  memory <- peak_memory(job$ours, inputs)
  ours <- time_call(job$ours, inputs)
  peers <- lapply(job$peers[vapply(names(job$peers), is_available, NA)], time_call, inputs)
  fastest <- peers[which.min(vapply(peers, `[[`, 0, "seconds"))]
  peer <- if (length(peers) > 0) fastest[[1]] else list(seconds = NA)
  if (length(peers) > 0 && !is.null(job$agree)) {
    same <- eval(job$agree, list(ours = ours$value, peer = peer$value), inputs)
    if (!isTRUE(same)) stop("The answers differ in '", job$name, "': ", format(same))
  }
  data.frame(
    job = job$name, seconds = ours$seconds, memory = memory, peer = c(names(fastest), "")[1],
    peer_seconds = peer$seconds, ratio = peer$seconds / ours$seconds,
    target = if (length(peers) > 0) job$target else NA
  )
}

format_seconds <- function(seconds) {
  unit <- findInterval(seconds, c(1e-3, 1)) + 1
  text <- paste(signif(seconds * c(1e6, 1e3, 1)[unit], 3), c("\u00b5s", "ms", "s")[unit])
  ifelse(is.na(seconds), "", text)
}

markdown_header <- c(
  "| job | condep | peak MB | peer | peer's time | ratio | target |",
  "| --- | ---: | ---: | --- | ---: | ---: | ---: |"
)

markdown_rows <- function(rows) {
  blank <- function(x) ifelse(is.na(x), "", format(x, scientific = FALSE, drop0trailing = TRUE))
  sprintf(
    "| %s | %s | %.0f | %s | %s | %s | %s%s |",
    rows$job, format_seconds(rows$seconds), rows$memory, rows$peer,
    format_seconds(rows$peer_seconds), vapply(signif(rows$ratio, 3), blank, ""),
    vapply(rows$target, blank, ""), ifelse((rows$ratio < rows$target) %in% TRUE, " **missed**", "")
  )
}
