test_that("the article's example has the article's answers", {
  dag <- as_dag("Z -> W <- X -> Y; W -> U")
  expect_true(d_separated(dag, "Z", "Y"))
  expect_false(d_separated(dag, "Z", "Y", given = "W"))
  expect_false(d_separated(dag, "Z", "Y", given = "U"))
  expect_true(d_separated(dag, "Z", "Y", given = c("U", "X")))
})

test_that("every query agrees with the definitions on every DAG of up to four nodes", {
  # Every labelling is among the graphs, so one pair of labels stands for every pair of nodes.
  graphs <- do.call(c, lapply(2:4, every_graph))
  expect_length(graphs, 3 + 25 + 543)
  expect_equal(unlist(lapply(graphs, graph_faults, list(list(1, 2)))), character())
})

test_that("every query agrees with the definitions with latent nodes and bidirected edges", {
  withr::local_seed(1)
  faults <- replicate(60, simplify = FALSE, {
    graph <- random_graph(7, density = runif(1, 0.15, 0.45), latent = sample(0:2, 1))
    graph_faults(graph, list(random_pair(graph), random_pair(graph)))
  })
  expect_equal(unlist(faults), character())
})

test_that("verdicts agree with dagitty on real networks", {
  skip_if_not_installed("dagitty")
  withr::local_seed(1)
  for (name in c("asia", "alarm", "hepar2")) {
    dag <- as_dag(read.csv(shared_file("data", "networks", paste0(name, ".csv"))))
    peer <- dagitty::dagitty(dag_format(dag))
    for (nodes in replicate(12, sample(dag$nodes, sample(2:6, 1)), simplify = FALSE)) {
      expect_equal(
        d_separated(dag, nodes[1], nodes[2], nodes[-(1:2)]),
        dagitty::dseparated(peer, nodes[1], nodes[2], as.list(nodes[-(1:2)]))
      )
    }
  }
})

test_that("a batch gives the answers of single questions, on any number of threads", {
  withr::local_seed(2)
  ends <- matrix(sample(3000, 12000, TRUE), ncol = 2)
  ends <- ends[ends[, 1] != ends[, 2], ]
  dag <- as_dag(data.frame(from = pmin(ends[, 1], ends[, 2]), to = pmax(ends[, 1], ends[, 2])))
  picks <- replicate(2500, sample(dag$nodes, sample(2:12, 1)), simplify = FALSE)
  x <- vapply(picks, `[`, "", 1)
  y <- vapply(picks, `[`, "", 2)
  given <- lapply(picks, `[`, -(1:2))
  expected <- unlist(Map(d_separated, list(dag), x, y, given))
  expect_setequal(expected, c(TRUE, FALSE))
  for (threads in 1:2) expect_identical(d_separated_each(dag, x, y, given, threads), expected)
})

test_that("a batch recycles length one, and refuses what is ambiguous", {
  dag <- as_dag("a -> b -> c -> d")
  expect_equal(d_separated_each(dag, "a", c("c", "d"), "b"), c(TRUE, TRUE))
  expect_equal(d_separated_each(dag, factor("a"), "d", list(NULL, factor("b"))), c(FALSE, TRUE))
  expect_equal(d_separated_each(dag, character(), character()), logical())
  expect_error(d_separated_each(dag, "a", c("d", "d"), c("b", "c")), "list\\(given\\)")
  expect_error(d_separated_each(dag, c("a", "b"), rep("d", 3)), "lengths")
  expect_error(d_separated_each(dag, "a", c("c", "e")), "y[2]", fixed = TRUE)
  expect_error(d_separated_each(dag, "a", "c", list("b", "c")), "given[[2]]", fixed = TRUE)
  expect_error(d_separated_each(dag, "a", "c", list(sum)), class = "condep_error_argument")
})

test_that("a chain of 200,000 nodes works", {
  nodes <- paste0("n", 1:200000)
  dag <- as_dag(paste(nodes, collapse = " -> "))
  expect_false(d_separated(dag, "n1", "n200000"))
  expect_true(d_separated(dag, "n1", "n200000", "n5"))
  expect_length(dag_relatives(dag, "n200000", "ancestors"), 199999)
  expect_equal(dag_explain(dag, "n1", "n200000", "n7")$paths$blocked_by, list("n7"))
  expect_equal(dag_adjust(dag, "n2", "n200000")[[1]], character())
})

test_that("many questions agree with the listed paths, alone or side by side", {
  withr::local_seed(1)
  # The small graph takes the questions in lanes, and the large, sparse one takes them singly.
  for (size in c(30, 2500)) {
    ends <- matrix(sample(size, 2.6 * size, TRUE), 2)
    ends <- ends[, ends[1, ] != ends[2, ]]
    dag <- as_dag(data.frame(
      from = pmin(ends[1, ], ends[2, ]), to = pmax(ends[1, ], ends[2, ]),
      type = sample(c("->", "<->"), ncol(ends), TRUE, c(0.8, 0.2))
    ))
    # Nodes near each other, so that both answers occur.
    near <- function() {
      nodes <- sample(dag$nodes, 1)
      for (step in 1:3) nodes <- c(nodes, dag_relatives(dag, nodes, "blanket"))
      sample(unique(c(utils::head(nodes, 12), sample(dag$nodes, 5))), sample(2:5, 1))
    }
    picks <- replicate(300, near(), simplify = FALSE)
    is_shut <- function(p) nrow(dag_explain(dag, p[1], p[2], p[-(1:2)], "open", 1)$paths) == 0
    expected <- vapply(picks, is_shut, NA)
    answers <- d_separated_each(
      dag, vapply(picks, `[`, "", 1), vapply(picks, `[`, "", 2), lapply(picks, `[`, -(1:2))
    )
    expect_equal(answers, expected)
    expect_gt(min(sum(expected), sum(!expected)), 20)
  }
})
