sets_of <- function(sets) sort(vapply(sets, function(set) toString(sort(set)), ""))

test_that("the separators of a known graph are found", {
  dag <- as_dag("A -> {B E}; B -> {C D}; D -> {C F}; E -> {D F}")
  expect_equal(sets_of(dag_separators(dag, "C", "F")), c("B, D", "D, E"))
  expect_equal(sets_of(dag_separators(as_dag(dag, latent = "B"), "C", "F")), "D, E")
})

test_that("no set and the empty set differ", {
  expect_equal(dag_separators("A -> B", "A", "B"), list(), ignore_attr = TRUE)
  expect_equal(dag_separators("A; B", "A", "B"), list(character()), ignore_attr = TRUE)
  expect_snapshot({
    dag_separators("A -> B", "A", "B")
    dag_separators("A; B", "A", "B")
    dag_separators("A -> B -> C -> D -> E", "A", "E", max_sets = 2)
  })
})

test_that("a few of 2^100 sets are listed, and `complete` is exact", {
  routes <- function(count) sprintf("x -> a%d -> b%d -> y", seq_len(count), seq_len(count))
  sets <- dag_separators(routes(100), "x", "y")
  expect_false(attr(sets, "complete"))
  expect_equal(lengths(unique(sets)), rep(100, 100))
  expect_true(all(d_separated_each(routes(100), "x", "y", sets)))
  expect_true(attr(dag_separators(routes(7), "x", "y", max_sets = 128), "complete"))
  expect_false(attr(dag_separators(routes(7), "x", "y", max_sets = 127), "complete"))
  expect_length(dag_separators(routes(7), "x", "y", max_sets = Inf), 128)
})
