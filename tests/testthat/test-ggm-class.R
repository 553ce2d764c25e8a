test_that("r_squared is that of the regression on the neighbours", {
  nodes <- node_table(ggm_fit(marks(), ~ mechanics:vectors:algebra + algebra:analysis))
  expect_equal(nodes$degree, c(2, 2, 3, 1, 0))
  regression <- lm(mechanics ~ vectors + algebra, marks())
  expect_equal(nodes$r_squared[c(1, 5)], c(summary(regression)$r.squared, 0))
})

test_that("strength and expected influence add up a node's partial correlations", {
  nodes <- node_table(ggm_prune(video_cor, n = 63))
  expect_within(nodes$strength[5], 0.7541 + 0.2766 + 0.4002, 2e-4)
  expect_within(nodes$expected_influence[5], 0.7541 - 0.2766 - 0.4002, 2e-4)
})

test_that("the igraph has signed and unsigned attributes, and no weight", {
  fit <- ggm_prune(video_cor, n = 63)
  edges <- igraph::as_data_frame(igraph::as.igraph(fit))
  expect_named(edges, c("from", "to", "pcor", "strength", "distance"))
  expect_within(edges$distance[6], 1 / 0.4002, 1e-3)
  expect_equal(edges[1:3], as.data.frame(tidy(fit))[2:4], ignore_attr = TRUE)
  expect_equal(igraph::ecount(igraph::as.igraph(ggm_fit(video_cor, ~1, n = 63))), 0)
})

test_that("residuals are what the gaps fail to explain", {
  fit <- ggm_fit(video_cor, n = 63, drop_edges = ~ duration:views)
  expect_within(residuals(fit)["duration", "views"], 0.3289 - 0.3414, 1e-4)
  expect_equal(sum(residuals(fit) != 0), 2)
})

test_that("a misspelled argument is an error", {
  expect_error(fitted(ggm_fit(video_cor, n = 63), typ = 1), "typ", class = "condep_error_argument")
})

test_that("fitting leaves the random seed alone", {
  withr::local_seed(1)
  before <- .Random.seed
  summary(ggm_prune(video_cor, n = 63))
  expect_identical(.Random.seed, before)
})

test_that("a fit whose parts were edited gives a classed error, never a crash", {
  rows <- withr::with_seed(1, dag_simulate("a -> b -> c -> d", 200))
  fit <- ggm_select(rows)
  expect_damaged <- function(code) expect_error(code, class = "condep_error_damaged_result")
  with_part <- function(path, value, result = fit) `[[<-`(result, path, value = value)

  expect_damaged(ggm_add(with_part("edges", fit$edges + 9L), "a", "d"))
  expect_damaged(ggm_bootstrap(with_part(c("procedure", "kept"), NULL), 2))
  expect_damaged(ggm_bootstrap(with_part(c("moments", "table", "rows"), 300L), 2))
  expect_damaged(ggm_check(with_part(c("moments", "table", "names"), letters[1:9])))
  expect_damaged(ggm_add(with_part("fitted", diag(2)), "a", "d"))

  singular <- with_part("fitted", matrix(1, 4, 4))
  expect_damaged(simulate(singular))
  expect_damaged(ggm_bootstrap(singular, 2, "parametric"))
  expect_damaged(ggm_explain(singular, "a", "d"))

  each_step_twice <- with_part("steps", lapply(fit$steps, rep, each = 2))
  expect_damaged(ggm_steps(each_step_twice))
  expect_damaged(node_table(with_part(c("draws", "count"), c(50L, 50L), ggm_bootstrap(fit, 2))))
})

test_that("sorting a table in place leaves the fit that gave it alone", {
  skip_if_not_installed("data.table")
  for (fit in list(ggm_select(swiss), ggm_prune(attitude))) {
    boot <- seeded_bootstrap(fit, 10)
    before <- serialize(boot, NULL)
    tables <- c(
      lapply(list(edge_table, node_table, tidy), function(table) table(boot)),
      lapply(list(edge_table, node_table, tidy, ggm_steps), function(table) table(boot$fit)),
      summary(boot)[c("edges", "nodes")], summary(boot$fit)[c("edges", "nodes")]
    )
    for (table in tables) data.table::setorderv(data.table::setDT(table), names(table)[1], -1L)
    expect_identical(boot, unserialize(before))
  }
})
