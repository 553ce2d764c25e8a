factor_columns <- function(n, p) noise(n, 3) %*% noise(3, p) + 2 * noise(n, p)

test_that("a nodewise search ends where the stated statistic moves no edge", {
  withr::local_seed(1)
  n <- 400
  data <- factor_columns(n, 14)
  fit <- ggm_select(data, score = "bic", cor = "pearson", search = "nodewise")
  adjacency <- adjacency_of(fit)
  at_end <- function(node, other) {
    rest <- setdiff(which(adjacency[node, ] == 1), other)
    squares <- function(columns) sum(lm.fit(cbind(1, data[, columns]), data[, node])$residuals^2)
    ratio <- (n - sum(adjacency[node, ])) * log(squares(rest) / squares(c(rest, other)))
    c(ratio, squares(rest) / squares(NULL))
  }
  pairs <- which(upper.tri(adjacency), arr.ind = TRUE)
  statistic <- apply(pairs, 1, function(pair) {
    ends <- rbind(at_end(pair[1], pair[2]), at_end(pair[2], pair[1]))
    weighted.mean(ends[, 1], ends[, 2])
  })
  expect_identical(statistic > log(n), adjacency[pairs] == 1)
  expect_within(fitted(fit), slow_fit(cor(data), adjacency), 1e-8)
})

test_that("edges that join parts of the graph are judged by their correlations", {
  # Given its other neighbour, neither end of an edge in this chain would pay for it.
  chain <- 0.9^abs(outer(1:30, 1:30, "-"))
  fit <- ggm_select(chain, n = 12, search = "nodewise")
  expect_identical(edge_names(fit), chain_edges(30))
  expect_within(fitted(fit), chain, 1e-9)
})

test_that("a nodewise search finds a hub with more neighbours than rows, and nothing in noise", {
  withr::local_seed(2)
  star <- noise(60, 100)
  star[, -1] <- star[, -1] + 1.5 * star[, 1]
  expect_gte(node_table(ggm_select(star, cor = "pearson", search = "nodewise"))$degree[1], 85)
  edges <- function(n, p) nrow(ggm_select(noise(n, p), search = "nodewise")$edges)
  expect_lte(mean(replicate(10, edges(20, 300))), 1)
  expect_lte(mean(replicate(20, edges(200, 40))), 1)
})

test_that("columns that are themselves the factors keep their edges in a nodewise search", {
  withr::local_seed(6)
  loadings <- replicate(200, replace(numeric(8), sample(8, 2), runif(2, 0.5, 1)))
  factors <- noise(300, 8)
  data <- unname(cbind(factors, factors %*% loadings + noise(300, 200)))
  wrong <- function(search) {
    found <- adjacency_of(ggm_select(data, search = search))[, -(1:8)]
    sum(found[1:8, ] != (loadings != 0)) + sum(found[-(1:8), ]) / 2
  }
  # Single data sets scatter by a fifth.
  expect_lte(wrong("nodewise"), 1.25 * wrong("likelihood"))
})

test_that("only many correlated columns are searched by node, and the print says so", {
  withr::local_seed(3)
  data <- factor_columns(100, 210)
  fit <- ggm_select(data)
  expect_match(describe_selection(fit), "node by node, on the pseudo-likelihood")
  expect_identical(fit, ggm_select(data, search = "nodewise"))
  expect_match(describe_selection(ggm_select(data[, 1:40])), "No single edge")
  expect_match(describe_selection(ggm_select(chain_data(100, 210, 0.4))), "No single edge")
  expect_match(describe_selection(ggm_select(chain_data(40, 210, 0.8))), "node by node")
  expect_snapshot(ggm_select(video_cor, n = 63, search = "nodewise"))
  expect_error(ggm_select(swiss, search = "quick"), class = "condep_error_argument")
})

test_that("a nodewise search keeps its constraints, in any order and on any threads", {
  withr::local_seed(4)
  data <- factor_columns(40, 1100)
  barred <- edge_table(ggm_select(data))[1, ]
  select <- function(data, ...) ggm_select(data, keep_edges = ~ V1:V2, drop_edges = barred, ...)
  fit <- select(data, threads = 1)
  expect_identical(
    c("V1-V2", paste0(barred$from, "-", barred$to)) %in% edge_names(fit), c(TRUE, FALSE)
  )
  expect_identical(select(data, threads = 2), fit)
  shuffled <- partial_cor(select(data[40:1, sample(1100)]))
  expect_within(shuffled[colnames(data), colnames(data)], partial_cor(fit), 1e-6)
  expect_identical(nrow(ggm_at(fit, 0)$edges), 1L)
})

test_that("resamples repeat the search that made the fit", {
  withr::local_seed(5)
  data <- factor_columns(300, 25)
  draws <- lapply(c("likelihood", "nodewise"), function(search) {
    withr::with_seed(1, edge_table(ggm_bootstrap(ggm_select(data, search = search), 3, "rows")))
  })
  expect_false(identical(draws[[1]]$inclusion, draws[[2]]$inclusion))
})

test_that("fewer rows than columns give no test of the graph, with holes as without", {
  withr::local_seed(7)
  data <- with_holes(chain_rows(30, 40), 0.03)
  expect_match(printed_text(ggm_select(data)), "too few to test this graph")
})
