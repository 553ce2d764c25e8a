test_that("every form gives the same graph", {
  table <- data.frame(from = c("Z", "X", "X", "Q"), to = c("W", "W", "Y", NA))
  nodes <- c("Z", "W", "X", "Y", "Q")
  adjacency <- matrix(0, 5, 5, dimnames = list(nodes, nodes))
  adjacency[as.matrix(table[1:3, ])] <- 1
  forms <- list(
    "dag { Z -> W <- X -> Y; Q }", c("Z -> W", "X -> {W Y}", "Q"), "[Z][X][Q][W|Z:X][Y|X]",
    list(W ~ Z + X, Y ~ X, Q ~ 1), table, rbind(table, table), adjacency,
    igraph::graph_from_adjacency_matrix(adjacency)
  )
  expected <- dag_contents(as_dag("Z -> W <- X -> Y; Q"))
  for (form in forms) expect_equal(dag_contents(as_dag(form)), expected)
})

test_that("dagitty objects and their edge tables are read", {
  skip_if_not_installed("dagitty")
  peer <- dagitty::getExample("M-bias")
  dag <- as_dag(peer)
  expect_equal(dag$nodes[c(dag$exposure, dag$outcome)], c("E", "D"))
  expect_equal(dag$x, unname(dagitty::coordinates(peer)$x[dag$nodes]))
  expect_setequal(edges_of(dagitty::edges(peer)), edges_of(dag))
})

test_that("bnlearn networks are read, with their undirected arcs", {
  skip_if_not_installed("bnlearn")
  network <- bnlearn::model2network("[A][C][F][B|A][D|A:C][E|B:F]")
  expected <- c("A -> B", "A -> D", "C -> D", "B -> E", "F -> E")
  expect_setequal(edges_of(network), expected)
  expect_setequal(edges_of(bnlearn::bn.fit(network, bnlearn::learning.test)), expected)
  expect_setequal(edges_of(bnlearn::cpdag(network)), c("A -- B", expected[-1]))
})

test_that("a table keeps types and coefficients", {
  table <- data.frame(from = c("a", "a", "b"), to = c("b", "c", "c"), type = c("->", "<-", "<->"))
  expect_equal(edges_of(table), c("a -> b", "c -> a", "b <-> c"))
  expect_equal(edges_of(data.frame(from = "a", to = "b", type = "inhibits")), "a -> b")
  expect_equal(edges_of(data.frame(from = 1:2, to = 2:1, type = "<->")), "1 <-> 2")
  expect_error(as_dag(data.frame(from = "a", to = "b", type = "o->")), "type")
  expect_equal(as_dag(data.frame(from = "a", to = "b", beta = c(NA, 2)))$beta, 2)
  expect_error(as_dag(data.frame(from = "a", to = "b", beta = 1:2)), "two different")
  expect_error(as_dag(data.frame(from = "a", to = "b", beta = "big")), "numbers")
  expect_equal(as_dag(matrix(c(0, 0, -0.5, 0), 2))$beta, -0.5)
})

test_that("roles given as arguments replace those of the graph", {
  dag <- as_dag("a [exposure]; u [latent]; a -> b -> c", exposure = "b", latent = character())
  expect_equal(dag$nodes[dag$exposure], "b")
  expect_length(dag$latent, 0)
  expect_error(as_dag("a -> b", latent = "u"), "latent", class = "condep_error_unknown_name")
})

test_that("what is not a DAG is refused", {
  expect_error(as_dag(igraph::make_ring(3)), class = "condep_error_undirected")
  expect_error(as_dag(1 - diag(3)), class = "condep_error_undirected")
  for (x in list(NULL, 1, list(), sum)) expect_error(as_dag(x), class = "condep_error_argument")
  expect_error(d_separated(1, "a", "b"), "`dag`")
})

test_that("names of every length stay apart, and one text in two encodings is one node", {
  names <- c(strrep("a", 1:20), paste0(strrep("a", 0:19), "b"), paste0("b", strrep("a", 1:19)))
  chain <- data.frame(from = utils::head(names, -1), to = names[-1])
  for (dag in list(as_dag(chain), as_dag(paste(names, collapse = " -> ")))) {
    expect_equal(dag$nodes, names)
    expect_equal(vapply(names[-1], dag_relatives, "", dag = dag, "parents"), chain$from,
      ignore_attr = TRUE
    )
  }
  twice <- data.frame(from = c("a", iconv("\u00e9", "UTF-8", "latin1")), to = c("\u00e9", "b"))
  expect_equal(as_dag(twice)$nodes, c("a", "\u00e9", "b"))
})

test_that("an edge that is stated twice keeps what either mention says", {
  dag <- as_dag("a -> b; b <-> c; a -> b [beta=2]; c <-> b [pos=\"1,3\"]")
  expect_equal(edges_of(dag), c("a -> b", "b <-> c"))
  expect_equal(dag$beta, c(2, NA))
  expect_equal(dag$bend_y, c(NA, 3))
  expect_error(as_dag(list(y ~ 2 * x, y ~ 3 * x)), class = "condep_error_edge_table")
})
