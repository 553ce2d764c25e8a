test_that("a cycle is shown", {
  expect_error(as_dag("x -> a -> b -> c -> a"), "a -> b -> c -> a", class = "condep_error_cycle")
  expect_error(as_dag("a -> a"), "a -> a", class = "condep_error_cycle")
  expect_error(as_dag("a <-> a"), "itself", class = "condep_error_cycle")
  expect_equal(rlang::catch_cnd(as_dag(paste(c(1:500, 1), collapse = "->")))$cycle, paste(1:500))
})

test_that("the tables and the igraph hold all that a DAG states", {
  dag <- as_dag('x [exposure,pos="1,2",label="X"]; u [latent]; x -> y [beta=2]; x <-> y; u')
  expect_equal(
    as.data.frame(edge_table(dag)),
    data.frame(from = "x", to = "y", type = c("->", "<->"), beta = c(2, NA))
  )
  expect_equal(node_table(dag)$latent, c(FALSE, TRUE, FALSE))
  expect_equal(as_dag(igraph::as.igraph(dag)), dag)
  expect_named(edge_table(as_dag("a -> b")), c("from", "to", "type"))
})

test_that("a DAG is plain data", {
  dag <- unserialize(serialize(as_dag("a -> b -> c"), NULL))
  expect_true(d_separated(dag, "a", "c", "b"))
})

test_that("an edited DAG prints and answers for the same graph", {
  dag <- as_dag("a -> b; b -> d; c")
  expect_true(d_separated(dag, "c", "d"))
  edited <- dag
  edited$from[2] <- 4L
  expect_match(printed(edited), "c -> d", all = FALSE)
  expect_false(d_separated(edited, "c", "d"))
  expect_true(d_separated(dag, "c", "d"))
  edited <- dag
  edited$type[2] <- "<->"
  expect_true(d_separated(edited, "a", "d"))
  edited$nodes[1] <- "z"
  expect_identical(dag_relatives(edited, "b", "parents"), "z")
  expect_false(d_separated_each(edited, "z", "b"))
})

test_that("each of many DAGs gets its own answer, however they take turns", {
  dags <- lapply(1:20, function(i) as_dag(c(paste0("x -> n", i), paste0("n", 1:20, ";"))))
  for (i in c(1:20, 20:1, 1, 2, 1, 2)) {
    expect_identical(which(!d_separated_each(dags[[i]], "x", paste0("n", 1:20))), as.integer(i))
    expect_false(d_separated(dags[[i]], "x", paste0("n", i)))
  }
})

test_that("an edit that leaves no DAG is refused by everything", {
  dag <- as_dag("a -> b -> c <-> d; a -> d; e -> c")
  edits <- list(
    list(nodes = NULL), list(nodes = letters[1:4]), list(nodes = c("a", "b", "c", "d", "d")),
    list(nodes = c("a", "b", "c", "d", NA)), list(from = c(1L, 2L, 3L, 1L, 6L)),
    list(from = c(1L, 2L, 3L, 1L, NA)), list(from = c(1L, 2L, 3L, 1L, 2L)), list(to = 1:2),
    list(from = c(1L, 2L, 3L, 1L, 3L), to = c(2L, 3L, 4L, 4L, 1L)), list(to = dag$from),
    list(from = "a"), list(type = rep("o-o", 5)), list(type = "->"), list(selected = 0L)
  )
  uses <- list(
    print, plot, edge_table, node_table, igraph::as.igraph, dag_format, dag_implied, dag_moral,
    function(dag) dag_simulate(dag, 5), function(dag) d_separated(dag, "a", "c"),
    function(dag) d_separated_each(dag, "a", "c"), function(dag) dag_adjust(dag, "a", "c")
  )
  for (edit in edits) {
    broken <- structure(utils::modifyList(unclass(dag), edit), class = class(dag))
    refusals <- lapply(uses, function(use) class(rlang::catch_cnd(use(broken)))[1])
    expect_identical(unique(unlist(refusals)), "condep_error_damaged_dag")
  }
  expect_error(dag_simulate(`$<-`(dag, "beta", 1), 5), class = "condep_error_damaged_dag")
})

test_that("sorting a table in place leaves the DAG that it came from or made as it was", {
  skip_if_not_installed("data.table")
  reverse <- function(table, by) data.table::setorderv(data.table::setDT(table), by, -1L)
  input <- data.frame(from = c("a", "b"), to = c("b", "c"), type = c("->", "<->"), beta = c(1, 2))
  nodes <- data.frame(name = c("a", "b", "c"), x = c(1, 2, 3), label = c("A", "B", "C"))
  adjacency <- matrix(c(0, 0, 0, 1, 0, 0, 0, 1, 0), 3, dimnames = list(nodes$name, nodes$name))
  dags <- lapply(list(input, igraph::graph_from_data_frame(input, TRUE, nodes), adjacency), as_dag)
  before <- unserialize(serialize(dags, NULL))
  reverse(input, "from")
  reverse(nodes, "name")
  for (dag in dags) {
    reverse(node_table(dag), "node")
    reverse(edge_table(dag), "from")
  }
  expect_identical(input$beta, c(2, 1))
  expect_identical(dags, before)
})

test_that("a DAG prints its roles and edges", {
  expect_snapshot(
    as_dag("x [e]; y [o]; u [l]; s [s]; u -> {x y}; x -> y [beta=0.5]; x <-> s; lone")
  )
  expect_snapshot(as_dag(paste(1:23, collapse = " -> ")))
  expect_snapshot(as_dag("dag {}"))
})
