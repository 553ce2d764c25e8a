arcs_of <- function(x) {
  edges <- as_edges(x)
  sort(paste(edges$nodes[edges$from], edges$nodes[edges$to], sep = ">"), method = "radix")
}

test_that("a table, a matrix and an igraph of one graph give the same edges", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("Matrix")
  nodes <- c("Q 1", "2nd", "{x}")
  table <- data.frame(from = nodes[c(1, 1)], to = nodes[2:3])
  adjacency <- matrix(c(0, 0, 0, 1, 0, 0, 1, 0, 0), 3, dimnames = list(nodes, nodes))
  file <- withr::local_tempfile()
  write.csv(adjacency, file)
  forms <- list(
    table, table[2:1], as.matrix(table), unname(as.matrix(table)), tibble::as_tibble(table),
    data.frame(id = 1:2, Target = factor(table$to), Source = table$from),
    adjacency, adjacency == 1, adjacency[, 3:1], Matrix::Matrix(adjacency, sparse = TRUE),
    read.csv(file), read.csv(file, row.names = 1), igraph::graph_from_data_frame(table)
  )
  for (form in forms) expect_equal(arcs_of(form), c("Q 1>2nd", "Q 1>{x}"))
})

test_that("an empty or missing `to` is a node without edges, and an empty row is nothing", {
  edges <- as_edges(data.frame(from = c("a", "c", "d", ""), to = c("b", "", NA, ""), w = 1:4))
  expect_equal(edges$nodes, c("a", "b", "c", "d"))
  expect_equal(edges[c("from", "to")], list(from = 1L, to = 2L))
  expect_equal(edges$edge_data, list(w = 1L))
  expect_equal(as_edges(data.frame(from = "a", to = NA))$nodes, "a")
  expect_length(as_edges(data.frame(from = character(), to = character()))$from, 0)
})

test_that("numbers are names, and unnamed nodes are V1, V2, ...", {
  expect_equal(arcs_of(data.frame(from = c(1e5, 2), to = c(2, 3))), c("100000>2", "2>3"))
  expect_equal(arcs_of(matrix(c(0, 0, 1, 0), 2)), "V1>V2")
  expect_equal(arcs_of(igraph::make_graph(c(2, 1))), "V2>V1")
})

test_that("the result says whether the input was directed", {
  expect_false(as_edges(1 - diag(3))$directed)
  expect_true(as_edges(upper.tri(diag(3)))$directed)
  expect_false(as_edges(igraph::make_ring(3))$directed)
})

test_that("ambiguous graphs are refused", {
  expect_error(as_edges(iris), "from", class = "condep_error_edge_table")
  expect_error(as_edges(1:3), class = "condep_error_argument")
  expect_error(as_edges(data.frame(from = c("a", NA), to = "b")), "Row 2")
  expect_error(as_edges(data.frame(from = c("a", "b"), to = c(" b", " c"))), "spaces")
  expect_error(as_edges(matrix(NA, 3, 3)), class = "condep_error_adjacency")
  expect_error(as_edges(matrix(0, 2, 2, dimnames = list(1:2, 2:3))), "has no row")
  expect_error(as_edges(matrix(0, 2, 2, dimnames = list(c(1, 1), NULL))), "more than one")
})

test_that("a Matrix counts the entries that it only implies, and not the zeros that it stores", {
  skip_if_not_installed("Matrix")
  half <- Matrix::sparseMatrix(1:2, 2:3, x = c(2, 0), dims = c(3, 3), symmetric = TRUE)
  expect_equal(arcs_of(half), c("V1>V2", "V2>V1"))
  expect_equal(arcs_of(Matrix::Diagonal(2)), c("V1>V1", "V2>V2"))
  expect_equal(arcs_of(Matrix::sparseMatrix(2, 1, dims = c(2, 2))), "V2>V1")
  expect_equal(arcs_of(Matrix::Matrix(c(0, 0, 5, 0), 2, sparse = FALSE)), "V1>V2")
  expect_error(as_edges(Matrix::Matrix(c(0, NA, 5, 0), 2)), class = "condep_error_adjacency")
})
