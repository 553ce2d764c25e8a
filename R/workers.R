#' Using several processes or machines
#'
#' [dep_scan()], [ggm_compare()] and the bootstraps, such as [ggm_bootstrap()], split their work
#' over the workers of your [future::plan()]. Without a plan they run in this R process, on
#' `threads` threads. On machines of one kind the results are identical either way, and for any
#' number of workers or threads. Another processor or compiler can round differently, as arm64 does,
#' which changes the last digits and, rarely, a close choice between two graphs.
#'
#' On one machine, threads are faster than workers and need no set-up. Use a plan to reach several
#' machines. This session and each worker need the package future.apply, and the same version of
#' condep. A worker runs on one thread, unless `threads` or this session's option `condep.threads`
#' gives it more. It receives a copy of the data, of any size unless you set a limit with the option
#' `future.globals.maxSize` or in the plan.
#'
#' If a worker is lost, the call stops with an error of class `condep_error_worker` and returns
#' nothing partial. Set the plan again before the next try.
#'
#' After an interrupt or an error, the workers that can see this session's [tempdir()], as those on
#' the same machine do, stop at once. The others may finish the piece that they hold.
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
#' @examplesIf requireNamespace("future.apply", quietly = TRUE)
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
  if (!requireNamespace("future.apply", quietly = TRUE)) {
    abort_input(
      c("Working on a {.fn future::plan} needs the package future.apply.",
        i = "Install it here and on the workers, or set {.code future::plan(future::sequential)}."),
      class = "worker", call = .call
    )
  }
  # future's default limit guards against sending data by accident. A limit that the user set holds.
  withr::local_options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  task <- list(
    fun = fun, arguments = list(...), version = getNamespaceVersion("condep"),
    threads = getOption("condep.threads", 1L),
    # Workers go on only while this file exists, and it goes however this call ends.
    lifeline = withr::local_tempfile(pattern = "condep-lifeline", lines = "")
  )
  control <- run_control()
  done <- 0L
  poll(control, .label, done, length(chunks))
  withCallingHandlers(
    future.apply::future_lapply(
      chunks, run_chunk, task,
      future.chunk.size = 1L, future.seed = NULL, future.packages = "condep"
    ),
    condep_chunk_done = function(signal) {
      done <<- done + 1L
      poll(control, .label, done, length(chunks))
    },
    condition = function(condition) word_future(condition, .call)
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
  withr::local_options(condep.worker = TRUE, condep.threads = task$threads)
  if (file.exists(task$lifeline)) {
    withr::local_options(condep.lifeline = task$lifeline)
  } else if (file.access(dirname(task$lifeline), 4L) == 0L) {
    abort_abandoned()
  }
  value <- do.call(task$fun, c(list(chunk), task$arguments), quote = TRUE)
  # future passes a condition of this class on to the session without waiting for the other chunks.
  rlang::signal("", c("condep_chunk_done", "immediateCondition"))
  value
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

# Words future's own failures, few of which have a class. An error in the work passes through.
word_future <- function(condition, call) {
  says <- function(text) any(grepl(text, conditionMessage(condition), fixed = TRUE))
  # future.apply announces each error first: with a message, or in older versions a warning.
  if (says("Canceling all iterations")) rlang::cnd_muffle(condition)
  if (inherits(condition, "error") && says("exceeds the maximum allowed size")) {
    abort_input(
      c("The data are larger than future is allowed to send to a worker.",
        i = "Raise {.code options(future.globals.maxSize)}, and set {.fn future::plan} again."),
      class = "worker", call = call, parent = condition
    )
  }
  # Recent versions only warn, and would restart a worker that always dies without end.
  if (inherits(condition, "FutureError") || says("[FUTURE INTERRUPTED]")) {
    abort_input(
      c("A worker of the future plan was lost or could not be used, so there is no result.",
        i = "It may have run out of memory, reached a time limit or lost its connection.",
        i = "Set {.fn future::plan} again, and repeat the call."),
      class = "worker", call = call, parent = condition
    )
  }
}
