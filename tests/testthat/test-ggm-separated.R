test_that("separation is connection in the graph without the given nodes", {
  withr::local_seed(1)
  answers <- replicate(60, {
    graph <- igraph::set_vertex_attr(igraph::sample_gnp(12, 0.22), "name", value = letters[1:12])
    nodes <- sample(letters[1:12])
    given <- nodes[3 + seq_len(sample(0:4, 1))]
    part <- igraph::components(igraph::delete_vertices(graph, given))$membership
    c(ggm_separated(graph, nodes[1:2], nodes[3], given), !part[nodes[3]] %in% part[nodes[1:2]])
  })
  expect_equal(answers[1, ], answers[2, ])
  expect_setequal(answers[1, ], c(TRUE, FALSE))
})

test_that("what a fit separates has no fitted partial correlation", {
  fit <- ggm_prune(video_cor, n = 63)
  expect_false(ggm_separated(fit, "duration", "likes"))
  expect_true(ggm_separated(fit, "duration", "likes", "comments"))
  three <- c("duration", "likes", "comments")
  expect_equal(solve(fitted(fit)[three, three])[1, 2], 0, tolerance = 1e-8)
})

test_that("every form of graph is taken, and bad questions are refused", {
  for (graph in list(~ a:b + b:c, data.frame(from = c("a", "c"), to = "b"), dag_moral("a->b->c"))) {
    expect_true(ggm_separated(graph, "a", "c", "b"))
    expect_false(ggm_separated(graph, "a", "c"))
  }
  expect_error(ggm_separated(~ a:b, "a", "b", "a"), class = "condep_error_overlap")
  expect_error(ggm_separated(~ a:b, "a", "bb"), class = "condep_error_unknown_name")
  expect_error(ggm_separated(~ a:b, NULL, "b"), "at least one")
  expect_error(ggm_separated(as_dag("a -> b"), "a", "b"), "d_separated")
})
