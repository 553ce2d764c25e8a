test_that("the argument decides the threads, then the option, then the machine", {
  withr::local_options(condep.threads = 3)
  expect_equal(thread_count(run_control(5)), 5)
  expect_equal(thread_count(run_control()), 3)
  withr::local_options(condep.threads = NULL)
  expect_equal(thread_count(run_control()), parallelly::availableCores(), ignore_attr = TRUE)
  expect_error(ggm_fit(video_cor, n = 63, threads = 0), class = "condep_error_argument")
})

test_that("only a large job asks how many threads there are", {
  withr::local_options(condep.threads = "many")
  withr::local_seed(1)
  expect_s3_class(ggm_prune(video_cor, n = 63), "condep_ggm")
  expect_error(partial_cor(noise(20000, 100)), "condep.threads", class = "condep_error_argument")
})

test_that("a long call shows progress, and an interrupt leaves a working session", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  session <- callr::r_session$new()
  withr::defer(session$close())
  heeds_signal <- session$run(function() {
    signal <- function() c(tools::pskill(Sys.getpid(), tools::SIGINT), Sys.sleep(1))
    tryCatch(is.null(signal()), interrupt = function(condition) TRUE)
  })
  skip_if_not(heeds_signal, "R was started in the background, where it ignores interrupts")
  shown <- session$run(function() {
    set.seed(1)
    data <- matrix(stats::rnorm(400 * 200), 400)
    shown <- NULL
    on_progress <- function(condition) {
      if (is.null(shown)) tools::pskill(Sys.getpid(), tools::SIGINT)
      shown <<- c(shown, conditionMessage(condition))
    }
    tryCatch(
      withCallingHandlers(condep::ggm_prune(data), message = on_progress),
      interrupt = function(condition) shown
    )
  })
  expect_match(shown[1], "Pruning")
  expect_equal(session$run(function() stats::nobs(condep::ggm_fit(diag(2), n = 9))), 9)
})
