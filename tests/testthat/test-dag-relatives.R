test_that("relatives follow directed edges only, and leave out the nodes asked about", {
  dag <- as_dag("a -> b -> c -> d; e -> c; b <-> f")
  expect_equal(dag_relatives(dag, "c", "parents"), c("b", "e"))
  expect_equal(dag_relatives(dag, c("a", "b"), "children"), "c")
  expect_equal(dag_relatives(dag, "c", "ancestors"), c("a", "b", "e"))
  expect_equal(dag_relatives(dag, "b", "descendants"), c("c", "d"))
  expect_equal(dag_relatives(dag, "f", "descendants"), character())
  expect_equal(dag_relatives(as_dag(dag, exposure = "b"), relation = "parents"), "a")
  expect_error(dag_relatives(dag, "a"), "blanket", class = "condep_error_argument")
})

test_that("the blanket and the moral graph join what all other nodes fail to separate", {
  withr::local_seed(1)
  for (trial in 1:20) {
    graph <- random_graph(7, density = 0.25, latent = trial %% 2)
    dag <- small_dag(graph)
    measured <- setdiff(1:7, graph$latent)
    x <- measured[1]
    inseparable <- Filter(function(y) {
      given <- bits_of(setdiff(measured, c(x, y)))
      !blocks_all(every_path(graph, x, y), given, descendant_sets(graph))
    }, measured[-1])
    expect_equal(dag_relatives(dag, letters[x], "blanket"), letters[inseparable])
    if (length(graph$latent) == 0) {
      expect_equal(as.integer(igraph::neighbors(dag_moral(dag), x)), inseparable)
    }
  }
})
