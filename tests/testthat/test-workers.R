test_that("without a plan the work is one chunk, done here", {
  expect_identical(chunk_ranges(10), list(c(1, 10)))
  values <- map_chunks(1:2, function(i, by) Sys.getpid() + i * by, 2L)
  expect_identical(values, as.list(Sys.getpid() + c(2L, 4L)))
})

test_that("a cluster does the work and gives the result of one or two threads", {
  withr::local_seed(1)
  data <- random_table(120, 14)
  data$x2 <- replace(round(data$x1^2), 1:9, NA)
  data$group <- factor(sample(letters[1:4], 120, TRUE))
  scan <- function(...) dep_scan(data, measures = scan_measures, ...)
  here <- scan(threads = 1)
  against_target <- scan(target = "x5")
  expect_identical(scan(threads = 2), here)

  cluster <- local_cluster()
  ranges <- chunk_ranges(105)
  expect_length(ranges, 8)
  expect_identical(unlist(lapply(ranges, function(range) range[1]:range[2])), 1:105)
  expect_length(chunk_ranges(3), 3)

  calls <- count_worker_calls(cluster, "scan_pairs_cpp")
  seed <- .Random.seed
  expect_identical(scan(), here)
  expect_identical(sum(calls()), 8)
  expect_true(all(calls() > 0))
  expect_identical(scan(target = "x5"), against_target)
  expect_identical(.Random.seed, seed)

  # An error in the work is not a lost worker.
  refuse <- function(chunk) stop("no luck")
  environment(refuse) <- baseenv()
  expect_error(map_chunks(1, refuse), "no luck", class = "simpleError")
})

test_that("a worker that dies gives a clear error", {
  local_cluster(1)
  die <- function(chunk) quit("no")
  environment(die) <- baseenv()
  expect_error(map_chunks(1:2, die), "was lost", class = "condep_error_worker")
})

test_that("a worker with another version refuses", {
  expect_error(run_chunk(1, list(version = "0.0.1")), "0.0.1", class = "condep_error_worker")
})

test_that("workers stop when the call that they work for has ended", {
  local_cluster(1)
  lifeline <- map_chunks("condep.lifeline", getOption)[[1]]
  expect_identical(dirname(lifeline), tempdir())
  expect_false(file.exists(lifeline))

  # The whole chunk would take many minutes.
  withr::local_seed(1)
  table <- as_table(matrix(rnorm(1e4 * 200), 1e4))
  task <- list(
    fun = scan_chunk, arguments = list(table, 0L, 0L, match("mic", scan_measures), FALSE, 1L),
    version = getNamespaceVersion("condep"), lifeline = lifeline
  )
  for (seconds_to_end in c(0, 1)) {
    if (seconds_to_end > 0) file.create(lifeline)
    sent <- future::future(run_chunk(c(1, choose(200, 2)), task), seed = NULL)
    Sys.sleep(seconds_to_end)
    unlink(lifeline)
    expect_error(future::value(sent), "has ended", class = "condep_error_worker")
  }
})

test_that("a worker has one thread unless the session gives it more, and draws no bar", {
  local_cluster(1)
  threads <- function(chunk) thread_count(run_control())
  environment(threads) <- asNamespace("condep")
  withr::local_options(condep.threads = NULL)
  expect_equal(map_chunks(1, threads), list(1))
  withr::local_options(condep.threads = 3)
  expect_equal(map_chunks(1, threads), list(3))
  expect_identical(map_chunks("condep.worker", getOption), list(TRUE))
})

test_that("each finished chunk is counted in this session", {
  local_cluster(1)
  done <- 0
  withCallingHandlers(map_chunks(1:3, sqrt), condep_chunk_done = function(signal) done <<- done + 1)
  expect_identical(done, 3)
})

test_that("a limit on what is sent to workers is named as the cause", {
  skip_if_not_installed("future", "1.40.0") # Older ones do not measure the arguments.
  withr::local_options(future.globals.maxSize = 2e5)
  local_cluster(1)
  expect_error(
    map_chunks(1:2, sum, numeric(1e6) + 1), "larger than future",
    class = "condep_error_worker"
  )
})
