# Tiers for some nodes, and arrows to keep and to drop, that one random order satisfies.
random_knowledge <- function(names, count) {
  order <- sample(names)
  pairs <- t(utils::combn(order, 2))
  pairs <- pairs[sample(nrow(pairs), 2 * count), ]
  dropped <- pairs[-seq_len(count), , drop = FALSE]
  dropped[1, ] <- sample(dropped[1, ])
  tiered <- order[sort(sample(length(names), 0.8 * length(names)))]
  list(
    tiers = split(tiered, cut(seq_along(tiered), 2)),
    keep_edges = as.data.frame(pairs[seq_len(count), , drop = FALSE]),
    drop_edges = as.data.frame(dropped)
  )
}

barred_arrows <- function(known) {
  rbind(as.matrix(known$drop_edges), as.matrix(expand.grid(known$tiers[[2]], known$tiers[[1]])))
}

test_that("with knowledge, the result is just what the best DAGs that obey it share", {
  withr::local_seed(1)
  dags <- every_dag(5)
  has <- function(from, to) bitwAnd(dags[, to], 2^(from - 1)) > 0
  for (run in 1:12) {
    data <- linear_sample(5, 300, degree = 3)
    known <- random_knowledge(names(data), 1)
    ends <- function(arrows) asplit(matrix(match(as.matrix(arrows), names(data)), ncol = 2), 1)
    scores <- dag_scores(dags, linear_family(data, 1))
    for (arrow in ends(known$keep_edges)) scores[!has(arrow[1], arrow[2])] <- Inf
    for (arrow in ends(barred_arrows(known))) scores[has(arrow[1], arrow[2])] <- Inf
    is_best <- scores < min(scores) + 1e-6
    marks <- outer(1:5, 1:5, Vectorize(function(from, to) any(has(from, to)[is_best]))) + 0
    dag <- do.call(dag_learn, c(list(cor(data), n = 300, gamma = 1), known))
    expect_identical(unname(learned_marks(dag)), marks)
  }
})

test_that("knowledge holds in larger diagrams, which are closed under Meek's rules", {
  withr::local_seed(2)
  for (run in 1:12) {
    data <- cut_columns(linear_sample(20, 200, degree = 3), seq_len(c(0, 8, 20)[run %% 3 + 1]))
    known <- random_knowledge(names(data), 8)
    dag <- do.call(dag_learn, c(list(data), known))
    marks <- learned_marks(dag)
    kept <- as.matrix(known$keep_edges)
    expect_true(all(marks[kept] == 1, marks[kept[, 2:1]] == 0, marks[barred_arrows(known)] == 0))
    expect_identical(redirected(dag_fields(dag), "closed", NULL)$type, dag$type)
  }
})

test_that("one known arrow directs a chain, and dropped arrows may go both ways", {
  chain <- `dimnames<-`(toeplitz(0.6^(0:3)), rep(list(letters[1:4]), 2))
  learned <- function(...) edges_of(dag_learn(chain, n = 500, ...))
  directed <- c("a -> b", "b -> c", "c -> d")
  expect_identical(learned(), c("a -- b", "b -- c", "c -- d"))
  expect_identical(learned(keep_edges = b ~ a), directed)
  expect_identical(learned(drop_edges = "b -> a"), directed)
  expect_identical(learned(tiers = list("a", "b")), directed)
  expect_identical(learned(drop_edges = "a -> b -> a"), learned(drop_edges = "a -- b"))
  expect_false(any(grepl("a .. b|b .. a", learned(drop_edges = "a -- b"))))
})

test_that("knowledge that contradicts itself is an error that shows the conflict", {
  cars <- mtcars[c("wt", "hp", "mpg")]
  expect_snapshot(error = TRUE, {
    dag_learn(cars, keep_edges = "wt -> hp -> mpg -> wt")
    dag_learn(
      cars,
      tiers = list("wt", "mpg"), keep_edges = "mpg -> wt; hp -> wt", drop_edges = "wt -- hp"
    )
    dag_learn(cars, tiers = list("wt", c("hp", "wt")))
    dag_learn(cars, tiers = list("wt"))
    dag_learn(cars, tiers = c("wt", "hp"))
    dag_learn(cars, tiers = list("wt", "mgp"))
    dag_learn(cars, keep_edges = "wt -- hp")
    dag_learn(cars, drop_edges = "wt <-> hp")
  })
})
