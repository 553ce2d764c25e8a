test_that("the indices are lavaan's", {
  skip_if_not_installed("lavaan")
  # A chordal graph is also a set of regressions.
  model <- "algebra ~ analysis; vectors ~ algebra; mechanics ~ vectors
            statistics ~ algebra + analysis; mechanics ~~ 0 * statistics"
  peer <- lavaan::fitMeasures(lavaan::sem(model, marks(), fixed.x = FALSE))
  graph <- ~ mechanics:vectors + vectors:algebra + algebra:analysis:statistics
  ours <- summary(ggm_fit(marks(), graph))
  indices <- c("df", "aic", "bic", "gfi", "agfi", "nfi", "rmsea", "srmr")
  expect_gt(ours$rmsea, 0)
  expect_within(
    unlist(ours[c("deviance", "p_value", "log_lik", indices)]),
    peer[c("chisq", "pvalue", "logl", indices)], 1e-6
  )
})

test_that("the corrected p-value holds its level where the plain one does not", {
  withr::local_seed(1)
  for (density in c(0.12, 0.5)) {
    graph <- random_adjacency(25, density)
    truth <- ggm_fit(awkward_samples(25)$ordinary, graph)
    p_values <- replicate(400, {
      test <- graph_test(suppressMessages(ggm_fit(simulate(truth, 100), truth)))
      c(test$p_value, test$bartlett_p_value)
    })
    expect_gt(mean(p_values[1, ] < 0.05), 0.25)
    expect_within(mean(p_values[2, ] < 0.05), 0.05, 0.03)
  }
})

test_that("glance() leads with the corrected p-value", {
  fit <- ggm_prune(video_cor, n = 63)
  row <- glance(fit)
  expect_within(row$p.value.plain, 0.164063, 1e-6)
  expect_gt(row$p.value, row$p.value.plain)
  expect_equal(row$BIC - BIC(ggm_fit(video_cor, n = 63)), 6.511574 - 4 * log(63), tolerance = 1e-6)
})

test_that("a complete graph fits perfectly", {
  row <- glance(ggm_fit(video_cor, n = 63))
  columns <- c("deviance", "p.value", "gfi", "agfi", "nfi", "rmsea", "srmr")
  expect_within(unlist(row[columns]), c(0, 1, 1, 1, 1, 0, 0), 1e-12)
})
