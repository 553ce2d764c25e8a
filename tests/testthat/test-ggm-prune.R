six_edges <- c(
  "duration-comments", "views-comments", "views-likes", "views-dislikes", "comments-dislikes",
  "likes-dislikes"
)

test_that("the defaults give the video example's six edges", {
  fit <- ggm_prune(video_cor, n = 63)
  expect_equal(edge_names(fit), six_edges)
  expect_within(edge_table(fit)$pcor, c(0.2469, 0.5025, 0.7401, 0.7541, -0.2766, -0.4002), 5e-5)
  steps <- ggm_steps(fit)
  expect_within(steps$deviance[1:4], c(0.209761, 1.748628, 4.769125, 6.511574), 1e-6)
  expect_within(steps$p_value[4], 0.164063, 1e-6)
  expect_within(steps$step_deviance[5:6], c(14.405152, 6.426549), 1e-6)
  expect_equal(steps$accepted, rep(c(TRUE, FALSE), c(4, 6)))
})

test_that("the article's settings give its printed numbers", {
  fit <- ggm_prune(video_cor, n = 5, max_pcor = 0.3, allow_isolated = FALSE)
  steps <- ggm_steps(fit)
  expect_equal(steps$reason[5], "would isolate a variable")
  expect_within(steps$deviance[-5], c(0.016648, 0.138780, 0.378502, 0.516792, 1.026835), 1e-4)
  expect_within(steps$p_value[-5], c(0.897337, 0.932963, 0.944647, 0.971846, 0.960372), 1e-4)
  expect_within(edge_table(fit)$pcor, c(0.2586, 0.3939, 0.7903, 0.6753, -0.4176), 5e-4)
})

test_that("the original file gives the same graph under its own names", {
  file <- shared_file("data/videos/AIcia_videos.csv")
  data <- read.csv(file, encoding = "UTF-8", check.names = FALSE)[c(2, 6:9)]
  fit <- suppressMessages(ggm_prune(data))
  expect_equal(unname(partial_cor(fit)), unname(partial_cor(ggm_prune(video_cor, n = 63))))
  expect_identical(node_table(fit)$node, names(data))
})

expect_same_steps <- function(fit, expected, tolerance = 1e-6) {
  steps <- as.data.frame(ggm_steps(fit))
  expect_equal(steps[c("from", "to", "accepted")], expected[c("from", "to", "accepted")])
  tested <- !is.na(steps$step_deviance)
  expect_within(steps$step_deviance[tested], expected$step_deviance[tested], tolerance)
  expect_within(steps$pcor, expected$pcor, tolerance)
}

test_that("pruning follows the plain procedure step for step, however bad the conditioning", {
  withr::local_seed(1)
  for (p in c(7, 17)) {
    for (data in awkward_samples(p)) {
      expect_same_steps(suppressMessages(ggm_prune(data)), slow_prune(cor(data), nrow(data)), 1e-5)
    }
  }
})

test_that("ranking by deviance follows the plain procedure", {
  withr::local_seed(2)
  for (data in awkward_samples(7)) {
    fit <- suppressMessages(ggm_prune(data, rank = "deviance", max_pcor = 0.6))
    expect_same_steps(fit, slow_prune(cor(data), nrow(data), rank = "deviance", max_pcor = 0.6))
  }
})

test_that("options, kept edges and dropped edges follow the plain procedure", {
  withr::local_seed(3)
  for (trial in 1:4) {
    data <- awkward_samples(8)$ordinary
    dropped <- random_adjacency(8, 0.2)
    kept <- random_adjacency(8, 0.2) * (1 - dropped)
    fit <- ggm_prune(
      data,
      alpha = 0.2, max_pcor = 0.4, allow_isolated = FALSE, keep_edges = kept, drop_edges = dropped
    )
    start <- 1 - diag(8) - dropped
    expect_same_steps(fit, slow_prune(cor(data), 80, 0.2, 0.4, FALSE, start = start, kept = kept))
  }
})

test_that("a poor start does not freeze the search", {
  fit <- ggm_prune(video_cor, n = 63, drop_edges = ~ views:likes)
  first <- ggm_steps(fit)[1, ]
  expect_true(first$accepted)
  expect_lt(first$p_value, 1e-6)
  expect_equal(first$start_p_value, first$step_p_value)
})

test_that("column order breaks ties", {
  for (p in c(4, 18)) {
    for (rank in c("pcor", "deviance")) {
      steps <- ggm_steps(ggm_prune(0.3 + 0.7 * diag(p), n = 20, rank = rank))
      expect_equal(c(steps$from[1], steps$to[1]), c("V1", "V2"))
    }
  }
})

test_that("bad arguments are named", {
  expect_snapshot(error = TRUE, {
    ggm_prune(video_cor, n = 63, alpha = 5)
    ggm_prune(video_cor, n = 63, rank = "p")
    ggm_prune(video_cor, n = 63, keep_edges = ~ views:likes, drop_edges = ~ likes:views)
    ggm_prune(matrix(0, 2, 1000))
  })
  expect_error(ggm_prune(video_cor), class = "condep_error_missing_n")
  expect_error(ggm_prune(withr::with_seed(1, noise(5, 6))), "ggm_select", class = "condep_error")
})

test_that("steps that reuse old factors are right to the documented digits", {
  withr::local_seed(8)
  data <- noise(400, 2) %*% noise(2, 39) + 2 * noise(400, 39)
  fit <- ggm_prune(data)
  steps <- ggm_steps(fit)
  for (step in sample(which(steps$accepted), 25)) {
    before <- -cov2cor(solve(fitted(ggm_at(fit, step - 1))))
    untried <- cbind(steps$from, steps$to)[step:nrow(steps), , drop = FALSE]
    expect_identical(which.min(abs(before[untried])), 1L)
    expect_within(steps$pcor[step], before[untried][1], 1e-5)
    expect_within(steps$deviance[step], deviance(ggm_at(fit, step)), 39 * 1e-7)
  }
})
