test_that("the butterfly has the deviance in Mardia, Kent and Bibby", {
  fit <- ggm_fit(marks(), butterfly)
  expect_within(deviance(fit), 0.895712, 1e-6)
  expect_equal(df.residual(fit), 4)
  expect_within(summary(fit)$p_value, 0.925175, 1e-6)
  expect_within(deviance(ggm_fit(marks(), ~1)), 202.5151, 1e-4)
})

test_that("a four-cycle has the covariances in Hastie, Tibshirani and Friedman", {
  covariance <- matrix(c(10, 1, 5, 4, 1, 10, 2, 6, 5, 2, 10, 3, 4, 6, 3, 10), 4)
  fit <- ggm_fit(covariance, n = 100, drop_edges = ~ V1:V3 + V2:V4)
  expect_within(10 * fitted(fit)[cbind(1:2, 3:4)], c(1.314206, 0.8704716), 1e-6)
})

test_that("fits agree with ggm::fitConGraph(), from sparse graphs to dense ones", {
  skip_if_not_installed("ggm")
  withr::local_seed(1)
  for (data in awkward_samples(16)[c("ordinary", "random_walk", "few_rows", "one_factor")]) {
    for (density in c(0.15, 0.4, 0.9)) {
      graph <- random_adjacency(16, density)
      peer <- ggm::fitConGraph(graph, cor(data), nrow(data), tol = 1e-13)
      fit <- ggm_fit(data, graph)
      expect_within(fitted(fit), peer$Shat, 1e-8)
      expect_equal(deviance(fit), peer$dev, tolerance = 1e-8)
    }
  }
})

test_that("nearly collinear columns converge to Newton's estimate", {
  withr::local_seed(2)
  for (data in awkward_samples(14)) {
    for (density in c(0.2, 0.5, 0.8)) {
      graph <- random_adjacency(14, density)
      expect_within(fitted(ggm_fit(data, graph)), slow_fit(cor(data), graph), 1e-8)
    }
  }
})

test_that("large fits satisfy the likelihood equations, on any number of threads", {
  withr::local_seed(3)
  data <- noise(700, 330) + rnorm(700)
  for (density in c(0.012, 0.97)) {
    graph <- random_adjacency(330, density)
    fit <- ggm_fit(data, graph, threads = 1)
    fixed <- graph + diag(330) == 1
    expect_within(fitted(fit)[fixed], cor(data)[fixed], 1e-12)
    expect_lt(max(abs(solve(fitted(fit))[!fixed])), 1e-8)
    expect_within(partial_cor(fit) - 2 * diag(330), -cov2cor(solve(fitted(fit))), 1e-8)
    expect_identical(fitted(ggm_fit(data, graph, threads = 2)), fitted(fit))
  }
})

test_that("a chain's correlations multiply along it", {
  withr::local_seed(4)
  data <- t(apply(noise(50, 30), 1, cumsum))
  chain <- data.frame(from = colnames(data)[-30], to = colnames(data)[-1])
  expect_equal(fitted(ggm_fit(data, chain))[1, 30], prod(cor(data)[as.matrix(chain)]))
})

test_that("a sparse graph is fitted to fewer rows than columns, without a deviance", {
  withr::local_seed(5)
  for (rows in c(6, 8, 15)) {
    data <- noise(rows, 40) + rnorm(rows)
    graph <- random_adjacency(40, 0.1)
    fit <- ggm_fit(data, graph)
    expect_within(fitted(fit)[graph == 1], cor(data)[graph == 1], 1e-12)
    expect_lt(max(abs(cov2cor(solve(fitted(fit)))[graph + diag(40) == 0])), 1e-8)
    expect_identical(deviance(fit), NA_real_)
  }
})

test_that("a clique of as many variables as rows has no estimate", {
  withr::local_seed(6)
  expect_error(ggm_fit(noise(4, 8), ~ V1:V2:V3:V4 + V4:V5), class = "condep_error_no_estimate")
  expect_error(ggm_fit(noise(4, 8)), "ggm_select", class = "condep_error")
})

test_that("units and names do not matter", {
  data <- marks()
  changed <- transform(
    data,
    algebra = algebra * 1e9, vectors = vectors * 1e-9, analysis = analysis + 1e9
  )
  expect_equal(partial_cor(ggm_fit(changed, butterfly)), partial_cor(ggm_fit(data, butterfly)))
  names(data) <- c("Q 1", "2nd", "a-b", "{x}", "\u8996\u8074\u56de\u6570")
  fit <- ggm_fit(data, ~ `Q 1`:`2nd` + `a-b`:`{x}`)
  expect_equal(edge_names(fit), c("Q 1-2nd", "a-b-{x}"))
  expect_identical(igraph::V(igraph::as.igraph(fit))$name, names(data))
  expect_error(ggm_drop(fit, "{x}", "2nd"), "{x}", fixed = TRUE, class = "condep_error_no_edge")
})

test_that("a column that is the sum of two others is named", {
  data <- transform(marks(), both = algebra + vectors)
  expect_error(ggm_fit(data, butterfly), "both", class = "condep_error")
  expect_error(ggm_prune(data), "both", class = "condep_error")
})
