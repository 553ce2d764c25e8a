test_that("an edit keeps roles, positions and coefficients", {
  dag <- as_dag('u [latent,pos="1,2"]; x [exposure]; y [outcome]; u -> {x y}; x -> y [beta=2]')
  edited <- dag_edit(dag, add = 'z [adjusted,label="Z"]; z -> {x y}')
  expect_equal(edited, as_dag(
    'u [latent,pos="1,2"]; x [exposure]; y [outcome]; z [adjusted,label="Z"]; u -> {x y};
     x -> y [beta=2]; z -> {x y}'
  ))
  expect_length(dag_adjust(edited), 0)
  expect_equal(dag_edit(dag, add = "x -> y [beta=3]")$beta, c(NA, NA, 3))
  expect_equal(dag_edit(dag), dag)
})

test_that("edges are named in any form, and dropped, reversed and added in that order", {
  dag <- as_dag("a -> b -> c; a <-> b; c -> d")
  expect_equal(edges_of(dag_edit(dag, drop = b ~ a)), c("b -> c", "a <-> b", "c -> d"))
  expect_equal(edges_of(dag_edit(dag, drop = "b <-> a; d -- c")), c("a -> b", "b -> c"))
  expect_equal(dag_edit(dag, drop = edge_table(dag))$nodes, dag$nodes)
  expect_equal(dag_edit(dag, drop = edge_table(dag)[0, ]), dag)
  edited <- dag_edit(dag, "c -> a", "a <-> b", data.frame(from = c("a", "b"), to = c("b", "c")))
  expect_equal(edges_of(edited), c("b -> a", "c -> b", "c -> d", "c -> a"))
})

test_that("a known direction spreads", {
  expect_message(edited <- dag_edit("a -- b -- c -- d", add = "c -> b"), "b -> a")
  expect_equal(edges_of(edited), c("b -> a", "c -> b", "c -- d"))
})

test_that("an edit that cannot be made says why", {
  dag <- as_dag("a -> b -> c; d -- e")
  expect_snapshot(error = TRUE, {
    dag_edit(dag, drop = "b -> a; a -> c")
    dag_edit(dag, reverse = "d -> e")
    dag_edit(dag, drop = "a")
    dag_edit(dag, drop = "a -> bb")
    dag_edit(dag, add = "c -> a")
    dag_edit(dag, add = "a -> d; c -> e")
  })
  expect_error(dag_edit(dag, add = 3), class = "condep_error_argument")
})
