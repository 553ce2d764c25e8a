#' Using several processes or machines
#'
#' [dep_scan()] and [ggm_bootstrap()] split their work over the workers of your [future::plan()].
#' Without a plan they run in this R process, on `threads` threads. The results are identical
#' either way, and for any number of workers or threads.
#'
#' On one machine, threads are faster than workers and need no set-up. Use a plan to reach several
#' machines. Each worker needs the same version of condep. It receives a copy of the data, and runs
#' on `threads` threads; by default, on the cores that are available to it.
#'
#' If a worker is lost, the call stops with an error of class `condep_error_worker` and returns
#' nothing partial. Set the plan again before the next try.
#'
#' After an interrupt or an error, the workers that can see this session's [tempdir()], as those on
#' the same machine do, stop at once. The others are cancelled if your version of future has
#' `cancel()` and the plan supports it, and otherwise finish the piece that they hold.
#'
#' @section Slurm:
#' Ask for one task on each node, with all the cores that it should use:
#'
#' ```sh
#' #!/bin/bash
#' #SBATCH --nodes=4
#' #SBATCH --ntasks-per-node=1
#' #SBATCH --cpus-per-task=32
#' Rscript scan.R
#' ```
#'
#' In `scan.R`, start one worker on each of these nodes:
#'
#' ```r
#' nodes <- unique(parallelly::availableWorkers())
#' cluster <- parallelly::makeClusterPSOCK(nodes)
#' future::plan(future::cluster, workers = cluster)
#'
#' cores <- as.integer(Sys.getenv("SLURM_CPUS_PER_TASK"))
#' scan <- condep::dep_scan(readRDS("table.rds"), threads = cores)
#' saveRDS(scan, "scan.rds")
#' parallel::stopCluster(cluster)
#' ```
#'
#' This reaches the nodes by SSH. Where that is not allowed, the package future.batchtools has a
#' plan that submits each piece of the work as a Slurm job.
#'
#' @references Bengtsson, H. (2021). A unifying framework for parallel and distributed processing
#'   in R using futures. *The R Journal*, 13(2), 208--227.
#' @examplesIf requireNamespace("future", quietly = TRUE)
#' \donttest{
#' before <- future::plan(future::multisession, workers = 2)
#' dep_scan(mtcars)
#' future::plan(before)
#' }
#' @name condep-parallel
NULL

# Several for each worker, so that a slow one holds nobody up and progress shows.
chunks_per_worker <- 4L

# A plan can only have been set once future is loaded, and loading it takes longer than most jobs.
has_workers <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")
}

# The tasks 1 to `total` as a list of c(first, last): one range, or several for each worker.
chunk_ranges <- function(total) {
  if (!has_workers()) {
    return(list(c(1, total)))
  }
  # A scheduler's plan reports unlimited workers.
  count <- min(chunks_per_worker * min(future::nbrOfWorkers(), 100), total)
  ends <- floor(total * (0:count) / count)
  lapply(seq_len(count), function(i) c(ends[i] + 1, ends[i + 1L]))
}

# lapply(chunks, fun, ...) on the workers of the user's plan, or here if there is none.
#
# `fun` should be a function of the package, since a closure takes its environment along. It makes
# its own run_control(), and must take any randomness from a seed among its arguments.
map_chunks <- function(chunks, fun, ..., .label = "Working", .call = parent.frame()) {
  if (!has_workers()) {
    return(lapply(chunks, fun, ...))
  }
  # The data may be larger than future's guard against sending something by accident.
  withr::local_options(future.globals.maxSize = Inf)
  # Workers go on only while this file exists, and it goes however this call ends.
  lifeline <- withr::local_tempfile(pattern = "condep-lifeline", lines = "")
  task <- list(
    fun = fun, arguments = list(...), version = getNamespaceVersion("condep"), lifeline = lifeline
  )
  tryCatch(
    run_futures(chunks, task, .label),
    FutureError = function(error) abort_worker(error, .call)
  )
}

run_futures <- function(chunks, task, label) {
  futures <- values <- vector("list", length(chunks))
  running <- integer()
  started <- 0L
  on.exit(cancel_futures(futures[running]))
  cli::cli_progress_bar(label, total = length(chunks), auto_terminate = FALSE)
  while (started < length(chunks) || length(running) > 0L) {
    if (started < length(chunks) && length(running) < future::nbrOfWorkers()) {
      started <- started + 1L
      futures[[started]] <- start_future(chunks[[started]], task)
      running <- c(running, started)
      next
    }
    done <- running[vapply(futures[running], future::resolved, NA)]
    values[done] <- lapply(futures[done], future::value)
    running <- setdiff(running, done)
    cli::cli_progress_update(set = started - length(running))
    if (length(done) == 0L) Sys.sleep(0.01)
  }
  values
}

cancel_futures <- function(futures) {
  cancel <- get0("cancel", asNamespace("future"), inherits = FALSE)
  if (length(futures) > 0L && !is.null(cancel)) {
    try(cancel(futures), silent = TRUE)
  }
}

start_future <- function(chunk, task) {
  future::future(
    run_chunk(chunk, task),
    globals = list(run_chunk = run_chunk, chunk = chunk, task = task),
    packages = "condep", seed = NULL, envir = baseenv()
  )
}

run_chunk <- function(chunk, task) {
  version <- getNamespaceVersion("condep")
  if (version != task$version) {
    abort_input(
      c("A worker has condep {version}, but this session has {task$version}.",
        i = "Install the same version on every machine."),
      class = "worker", call = NULL
    )
  }
  if (file.exists(task$lifeline)) {
    withr::local_options(condep.lifeline = task$lifeline)
  } else if (file.access(dirname(task$lifeline), 4L) == 0L) {
    abort_abandoned()
  }
  do.call(task$fun, c(list(chunk), task$arguments), quote = TRUE)
}

# src/host.cpp calls this while the option is set.
check_lifeline <- function() {
  if (!file.exists(getOption("condep.lifeline"))) {
    abort_abandoned()
  }
}

abort_abandoned <- function() {
  abort_input("The call that this work is for has ended.", class = "worker", call = NULL)
}

abort_worker <- function(error, call) {
  abort_input(
    c("A worker of the future plan was lost, so there is no result.",
      i = "It may have run out of memory, reached a time limit or lost its connection.",
      i = "Set {.fn future::plan} again, and repeat the call."),
    class = "worker", call = call, parent = error
  )
}
