test_that("every form of a graph gives the same edges", {
  table <- data.frame(
    from = c("likes", "views", "likes", "duration"), to = c("views", "comments", "comments", "")
  )
  graph <- igraph::graph_from_data_frame(table[1:3, ], directed = FALSE)
  adjacency <- igraph::as_adjacency_matrix(graph, sparse = FALSE)
  forms <- list(
    table, graph, adjacency, adjacency + diag(3), adjacency * upper.tri(adjacency),
    ~ likes:views:comments, ~ likes * views * comments + views:likes + duration,
    ~ "likes":views + (views:comments) + comments:likes, ggm_fit(video_cor, table, n = 63)
  )
  for (form in forms) {
    expect_equal(
      edge_names(ggm_fit(video_cor, form, n = 63)),
      c("views-comments", "views-likes", "comments-likes")
    )
  }
})

test_that("a graph that cannot be read is explained", {
  expect_snapshot(error = TRUE, {
    ggm_fit(video_cor, ~ views:lieks, n = 63)
    ggm_fit(video_cor, views ~ likes, n = 63)
    ggm_fit(video_cor, ~ log(views):likes, n = 63)
    ggm_fit(video_cor, data.frame(from = "views", to = "views"), n = 63)
    ggm_fit(video_cor, "views", n = 63)
  })
})

test_that("a formula may have thousands of cliques", {
  formula <- stats::as.formula(paste("~", paste0("v", 1:3000, ":v", 2:3001, collapse = " + ")))
  expect_identical(as_undirected(formula)$pairs, cbind(1:3000, 2:3001))
  expect_identical(as_undirected(~1), list(nodes = character(), pairs = no_pairs))
})
