test_that("the spread of a partial correlation is Fisher's, for every way to draw", {
  withr::local_seed(1)
  data <- chain_data(600, 4, 0.5)
  spread <- function(fit, type) {
    boot <- ggm_bootstrap(fit, 1500, type)
    draws <- matrix(atanh(boot$draws$pcor), 6)
    expect_within(rowMeans(draws), atanh(edge_table(fit)$pcor), 0.012)
    mean(apply(draws, 1, sd)) * sqrt(600 - 5)
  }
  expect_equal(spread(ggm_fit(data), "rows"), 1, tolerance = 0.06)
  expect_equal(spread(ggm_fit(data), "parametric"), 1, tolerance = 0.03)
  expect_equal(spread(ggm_fit(data, cor = "normal_scores"), "parametric"), 1, tolerance = 0.03)
  expect_equal(spread(ggm_fit(data, cor = "spearman"), "parametric"), 1.03, tolerance = 0.04)
})

test_that("draws without rows have the exact distribution of a correlation", {
  boot <- seeded_bootstrap(ggm_fit(diag(3), n = 6), 3000)
  expect_identical(boot$type, "parametric")
  # Given one variable, the squared partial correlation of 6 rows is Beta(1/2, 3/2).
  for (pair in 1:3) {
    draws <- matrix(boot$draws$pcor, 3)[pair, ]
    expect_gt(ks.test(draws^2, "pbeta", 0.5, 1.5)$p.value, 0.001)
  }
})

test_that("parametric samples are as poor as the data", {
  withr::local_seed(2)
  data <- chain_data(400, 2, 0.2)
  spread <- function(data, ...) sd(ggm_bootstrap(ggm_fit(data, ...), 400, "parametric")$draws$pcor)
  expect_equal(spread(replace(data, 1:300, NA)) / spread(data), 2, tolerance = 0.15)
  # A tetrachoric correlation from cuts at the medians has pi / 2 times the standard error.
  expect_equal(spread((data > 0) + 0, cor = "polychoric") / spread(data), pi / 2, tolerance = 0.15)
})

test_that("the whole procedure is repeated, as a loop in R would", {
  withr::local_seed(3)
  data <- chain_data(80, 5, 0.4)
  data[sample(400, 30)] <- NA
  procedures <- list(
    function(x) ggm_select(x, gamma = 0.2, keep_edges = ~ V1:V5, drop_edges = ~ V2:V3),
    function(x) ggm_prune(x, alpha = 0.2, cor = "spearman", missing = "complete")
  )
  for (procedure in procedures) {
    fit <- procedure(data)
    rows <- if (nobs(fit) < 80) na.omit(data) else data
    chosen <- allow_copies(
      replicate(300, adjacency_of(procedure(rows[sample(nrow(rows), replace = TRUE), ])))
    )
    expected <- rowMeans(chosen, dims = 2)[lower.tri(diag(5))]
    inclusion <- edge_table(ggm_bootstrap(fit, 1500))$inclusion
    expect_within(inclusion, expected, 0.11)
    expect_gt(sum(inclusion > 0.05 & inclusion < 0.95), 3)
  }
})

test_that("constraints hold in every resample, and a given or edited graph stays fixed", {
  fit <- ggm_select(
    video_cor,
    n = 63, keep_edges = ~ duration:views, drop_edges = ~ duration:comments
  )
  expect_identical(edge_table(seeded_bootstrap(fit, 50))$inclusion[1:2], c(1, 0))
  for (fixed in list(ggm_fit(video_cor, fit, n = 63), ggm_add(fit, "duration", "comments"))) {
    edges <- edge_table(seeded_bootstrap(fixed, 50))
    expect_identical(edges$inclusion, as.double(edges$pcor != 0))
  }
})

test_that("more columns than rows can be resampled", {
  withr::local_seed(4)
  fit <- ggm_select(chain_data(40, 60, 0.85))
  from_matrix <- ggm_select(fit$moments$cor, n = 40)
  for (boot in list(ggm_bootstrap(fit, 10, "rows"), ggm_bootstrap(from_matrix, 10))) {
    edges <- edge_table(boot)
    in_chain <- paste(edges$from, edges$to, sep = "-") %in% chain_edges(60)
    expect_gt(mean(edges$inclusion[in_chain]), 0.7)
    expect_lt(mean(edges$inclusion[!in_chain]), 0.05)
  }
})

test_that("the default draws from the model on wide data, and rows on tall data", {
  withr::local_seed(4)
  fit <- ggm_select(chain_data(100, 200))
  boot <- ggm_bootstrap(fit, 10)
  expect_identical(boot$type, "parametric")
  expect_lt(mean(boot$draws$count), 1.1 * nrow(fit$edges))
  expect_identical(summary(ggm_bootstrap(ggm_prune(noise(30, 25)), 5))$failed, 0L)

  chain <- data.frame(from = paste0("V", 1:39), to = paste0("V", 2:40))
  for (fit in list(ggm_select(chain_data(200, 20)), ggm_fit(chain_data(30, 40), chain))) {
    expect_identical(ggm_bootstrap(fit, 2)$type, "rows")
  }
})

test_that("failed resamples are counted and the run goes on", {
  withr::local_seed(5)
  data <- cbind(chain_data(40, 3), rare = c(1, numeric(39)))
  expect_warning(
    boot <- ggm_bootstrap(ggm_select(data), 600), "constant",
    class = "condep_warning_failed_resamples"
  )
  expect_equal(summary(boot)$failed / 600, (1 - 1 / 40)^40, tolerance = 0.15)
  expect_identical(edge_table(boot)$inclusion[1] > 0.9, TRUE)

  expect_warning(ggm_bootstrap(ggm_prune(noise(12, 6)), 100), "singular")
  expect_error(
    ggm_bootstrap(ggm_fit(noise(30, 28)), 20, "rows"), "singular \\(20\\)",
    class = "condep_error_failed_resamples"
  )
})

test_that("the seed decides the result, on any threads and on a cluster", {
  fit <- ggm_select(airquality)
  types <- c("rows", "parametric", "case_drop")
  run <- function(...) lapply(types, function(type) seeded_bootstrap(fit, 43, type, ...))
  here <- run(threads = 1)
  expect_identical(run(threads = 2), here)
  expect_false(identical(withr::with_seed(2, ggm_bootstrap(fit, 43))$draws, here[[1]]$draws))

  cluster <- local_cluster()
  calls <- count_worker_calls(cluster, "bootstrap_cpp")
  expect_identical(run(), here)
  expect_identical(sum(calls()), 3 * length(chunk_ranges(43)))
  expect_true(all(calls() > 0))
})

test_that("a lost worker gives a clear error", {
  cluster <- local_cluster(1)
  parallel::clusterEvalQ(
    cluster,
    trace("bootstrap_cpp", quote(quit("no")), where = asNamespace("condep"), print = FALSE)
  )
  expect_error(ggm_bootstrap(ggm_select(swiss), 20), "lost", class = "condep_error_worker")
})

test_that("bad arguments are refused", {
  fit <- ggm_select(video_cor, n = 63)
  expect_error(ggm_bootstrap(swiss), "a fit", class = "condep_error_argument")
  expect_error(ggm_bootstrap(fit, 1), "times", class = "condep_error_argument")
  expect_error(ggm_bootstrap(fit, 1e7), class = "condep_error_limit")
  expect_error(ggm_bootstrap(fit, type = "row"), class = "condep_error_argument")
  expect_error(ggm_bootstrap(fit, threads = 0), class = "condep_error_argument")
  expect_error(ggm_bootstrap(fit, type = "rows"), "parametric", class = "condep_error_no_rows")
  expect_error(ggm_bootstrap(ggm_select(swiss), 5, "case_drop"), class = "condep_error_argument")
})
