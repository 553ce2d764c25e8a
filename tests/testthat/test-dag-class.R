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

test_that("a damaged DAG gives an answer or an error, never a crash", {
  withr::local_seed(1)
  dag <- as_dag("a -> b -> c <-> d; a -> d; e -> c")
  expect_error(d_separated(`$<-`(dag, "graph_index", 1L), "a", "c"), "damaged")
  expect_error(d_separated(`$<-`(dag, "nodes", NULL), "a", "c"), "damaged")
  queries <- list(d_separated, d_separated_each, dag_explain, dag_separators, dag_adjust)
  for (trial in 1:30) {
    broken <- dag
    field <- sample(c("graph_index", "name_index"), 1)
    broken[[field]][sample(length(dag[[field]]), 2)] <- sample(c(NA, -5L, 1000000L, 0:4), 2)
    outcome <- tryCatch(queries[[trial %% 5 + 1]](broken, "a", "c"), error = identity)
    expect_true(is.logical(outcome) || inherits(outcome, c("condep_result", "condep_error")))
  }
})

test_that("a node renamed by hand is reported as damage, not as an unknown name", {
  dag <- as_dag("speed -> b")
  dag$nodes[2] <- "dist"
  expect_error(d_separated(dag, "speed", "dist"), class = "condep_error_damaged_dag")
  expect_error(dag_test(dag, cars), class = "condep_error_damaged_dag")
})

test_that("a DAG prints its roles and edges", {
  expect_snapshot(
    as_dag("x [e]; y [o]; u [l]; s [s]; u -> {x y}; x -> y [beta=0.5]; x <-> s; lone")
  )
  expect_snapshot(as_dag(paste(1:23, collapse = " -> ")))
  expect_snapshot(as_dag("dag {}"))
})
