test_that("the paths are those of the definition, open ones first and shortest first", {
  withr::local_seed(1)
  agrees <- replicate(80, {
    graph <- random_graph(7, density = runif(1, 0.2, 0.6), latent = 0)
    pair <- random_pair(graph)
    given <- setdiff(sample(7, sample(0:3, 1)), unlist(pair))
    paths <- every_path(graph, pair[[1]], pair[[2]])
    texts <- vapply(paths, path_text, "")
    open <- vapply(paths, is_open_path, NA, bits_of(given), descendant_sets(graph))
    causal <- vapply(paths, is_causal_path, NA)
    rank <- 100 * (!open) + vapply(paths, function(path) length(path$nodes), 0)
    wanted <- list(all = open | TRUE, open = open, biasing = open & !causal)
    most <- sample(c(0:5, Inf, Inf, Inf), 1)
    vapply(names(wanted), function(kind) {
      why <- dag_explain(
        small_dag(graph), letters[pair[[1]]], letters[pair[[2]]], letters[given], kind, most
      )
      rows <- match(why$paths$path, texts)
      all(
        why$separated == !any(open), why$complete == (sum(wanted[[kind]]) <= most),
        wanted[[kind]][rows], !anyDuplicated(rows), why$paths$open == open[rows],
        why$paths$causal == causal[rows],
        identical(rank[rows], utils::head(sort(rank[wanted[[kind]]]), most))
      )
    }, NA)
  })
  expect_equal(rowSums(agrees), c(all = 80, open = 80, biasing = 80))
})

test_that("each path says what blocks it or opens it", {
  dag <- as_dag("Z -> W <- X -> Y; W -> V -> U")
  blocked <- dag_explain(dag, "Z", "Y", given = "X")$paths
  expect_equal(blocked$blocked_by, list(c("W", "X")))
  expect_equal(
    blocked$reason, "the collider W is not given and has no given descendant; the fork X is given"
  )
  expect_equal(
    dag_explain(dag, "Z", "Y", "U")$paths$reason, "the collider W has the given descendant U"
  )
  expect_equal(dag_explain(dag, "Z", "Y", c("U", "V"))$steps$opened_by, c(NA, "V", NA, NA))
})

test_that("a few of 2^200 paths are listed, and the list says that it is cut", {
  dag <- as_dag(c(ladder_text(200), "n0 <- c -> n200; n100 -> d"))
  why <- dag_explain(dag, "n0", "n200")
  expect_equal(c(nrow(why$paths), why$complete), c(100, FALSE))
  expect_equal(dag_explain(dag, "n0", "n200", "n100")$paths$open, 1:100 == 1)
  biasing <- dag_explain(dag, "n0", "n200", paths = "biasing")
  expect_equal(biasing$paths$path, "n0 <- c -> n200")
  expect_true(biasing$complete)

  # Here every causal path has a detour through d that repeats a node.
  hard <- dag_explain(dag, "n0", "n200", given = "d", paths = "biasing")
  expect_equal(hard$paths$path, "n0 <- c -> n200")
  expect_equal(hard$complete, !any(grepl("may not be all", printed(hard))))
})

test_that("a bad limit is refused", {
  expect_error(dag_explain("a -> b", "a", "b", max_paths = -1), class = "condep_error_argument")
  expect_error(dag_explain("a -> b", "a", "b", max_paths = 1e7), class = "condep_error_limit")
})
