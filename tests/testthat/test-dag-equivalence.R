test_that("the classes of four-node DAGs are those with the same independences", {
  faults <- equivalence_faults(every_graph(4))
  expect_equal(attr(faults, "classes"), 185) # Gillispie and Perlman (2001)
  expect_length(faults, 0)
})

test_that("nodes are matched by name", {
  expect_true(dag_equivalent("a -> b -> c", "c; b -> {c a}"))
  expect_false(dag_equivalent("a -> b", "a -> b; c"))
  expect_false(dag_equivalent("a -> b", "a -> c"))
})

test_that("a few of 30! DAGs are listed", {
  dags <- dag_alternatives(upper.tri(diag(30)))
  expect_false(attr(dags, "complete"))
  expect_length(unique(lapply(dags, edges_of)), 100)
  expect_true(attr(dag_alternatives("a -> b -> c", max_dags = 3), "complete"))
})

test_that("a list that would fill the memory is refused", {
  pairs <- data.frame(from = 1:10000, to = 10001:20000)
  expect_error(dag_alternatives(pairs, max_dags = Inf), "fewer", class = "condep_error_limit")
})

test_that("hidden and selected nodes are refused", {
  expect_error(dag_cpdag("a <-> b"), "a <-> b", class = "condep_error_latent")
  expect_error(dag_equivalent("a -> b", "a -> b; a [latent]"), class = "condep_error_latent")
  expect_error(dag_alternatives("a -> b; a [selected]"), class = "condep_error_selected")
})

test_that("alternatives print as the edges that they reverse", {
  expect_snapshot({
    dag_alternatives("a -> b -> c")
    dag_alternatives("a -> b <- c")
  })
})
