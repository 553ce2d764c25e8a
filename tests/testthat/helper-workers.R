# Sets a future plan of separate R processes until the calling test ends, and returns the cluster.
local_cluster <- function(workers = 2, frame = parent.frame()) {
  testthat::skip_if_not_installed("future.apply")
  installed <- system.file("Meta", package = "condep")
  testthat::skip_if_not(nzchar(installed), "workers need the installed package")
  cluster <- parallelly::makeClusterPSOCK(
    workers,
    rscript_libs = c(dirname(dirname(installed)), .libPaths()), autoStop = FALSE
  )
  before <- future::plan(future::cluster, workers = cluster)
  withr::defer(envir = frame, {
    future::plan(before)
    for (i in seq_along(cluster)) try(parallel::stopCluster(cluster[i]), silent = TRUE)
  })
  cluster
}

# Makes each worker count its calls of an internal function. Returns a reader of the counts.
count_worker_calls <- function(cluster, name) {
  parallel::clusterCall(cluster, eval, envir = globalenv(), bquote({
    # future clears the global environment between tasks, but not the search path.
    attach(list(calls = 0), name = "counts")
    trace(.(name), quote(calls <<- calls + 1), where = asNamespace("condep"), print = FALSE)
  }))
  function() unlist(parallel::clusterEvalQ(cluster, calls))
}
