lay_out <- function(size, edges, layout) {
  graph_layout(size, with_defaults(edges, edge_defaults(), length(edges$from)), layout)
}

test_that("a layout depends on neither the seed nor the generator, and creates no seed", {
  withr::local_seed(1)
  for (size in c(30, 500)) {
    edges <- random_edges(size, 2 * size)
    first <- lay_out(size, edges, "force")
    again <- withr::with_seed(2, lay_out(size, edges, "force"), .rng_kind = "L'Ecuyer-CMRG")
    expect_identical(again, first)
  }
  rm(".Random.seed", envir = globalenv())
  lay_out(size, edges, "force")
  expect_false(exists(".Random.seed", globalenv()))
})

test_that("every arrow of a layered graph points down", {
  withr::local_seed(2)
  for (size in c(4, 40, 600)) {
    edges <- random_edges(size, 3 * size, "->")
    y <- lay_out(size, edges, "layered")[, 2]
    expect_true(all(y[edges$from] > y[edges$to]))
  }
})

test_that("no two nodes share a spot, whatever the shape", {
  shapes <- list(
    igraph::make_star(20, "undirected"), igraph::make_ring(50, circular = FALSE),
    igraph::make_full_bipartite_graph(2, 8), igraph::make_empty_graph(9),
    igraph::disjoint_union(igraph::make_full_graph(5), igraph::make_ring(4))
  )
  for (graph in shapes) {
    ends <- igraph::as_edgelist(graph)
    xy <- lay_out(igraph::vcount(graph), list(from = ends[, 1], to = ends[, 2]), "force")
    expect_gt(min(dist(xy)), 0.1)
  }
})

test_that("a chain is wound up rather than drawn as one line", {
  xy <- lay_out(100, list(from = 1:99, to = 2:100), "force")
  extent <- apply(xy, 2, function(x) diff(range(x)))
  expect_lt(max(extent) / min(extent), 1.5)
})

test_that("no triangle of a small graph is drawn flat", {
  butterfly <- list(from = c(1, 1, 2, 3, 3, 4), to = c(2, 3, 3, 4, 5, 5))
  for (order in list(1:5, 5:1, c(3, 1, 2, 5, 4), c(2, 4, 5, 1, 3))) {
    xy <- lay_out(5, lapply(butterfly, function(ends) order[ends]), "force")[order, ]
    areas <- c(det(cbind(1, xy[1:3, ])), det(cbind(1, xy[3:5, ]))) / 2
    expect_gt(min(abs(areas)), 0.2)
  }
})

test_that("layers take undirected edges and cycles", {
  y <- lay_out(3, list(from = 1:2, to = 2:3, type = c("--", "->")), "layered")[, 2]
  expect_true(y[1] != y[2] && y[2] > y[3])
  cycle <- list(from = 1:3, to = c(2, 3, 1), type = "->")
  expect_length(unique(lay_out(3, cycle, "layered")[, 2]), 3)
})

test_that("the communities of 450 nodes lie apart, and a random graph is given none", {
  withr::local_seed(1)
  block <- rep(1:10, each = 45)
  ends <- igraph::as_edgelist(igraph::sample_sbm(450, diag(0.13, 10) + 0.006, rep(45, 10)))
  withr::local_pdf(NULL)
  xy <- draw_graph(list(name = paste0("v", 1:450)), list(from = ends[, 1], to = ends[, 2]))
  nearest <- apply(as.matrix(dist(xy)) + diag(Inf, 450), 1, which.min)
  expect_gt(mean(block[nearest] == block), 0.8)

  edges <- random_edges(450, 1900)
  graph <- index_graph(450, edges$from, edges$to)
  expect_true(all(community_pull(graph, edges$from, edges$to, edges$width) == 1))
})
