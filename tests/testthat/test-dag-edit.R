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
    dag_edit(dag, add = "b -> a")
    dag_edit("a -- b -- c -- d -- a -- c", drop = "a -- c")
  })
  expect_error(dag_edit(dag, add = 3), class = "condep_error_argument")
})

test_that("an edit decides no direction that does not follow", {
  refused <- function(...) expect_error(dag_edit(...), class = "condep_error_undecided_direction")
  refused("a -- b", add = "z -> b")
  refused("a -- b -- c", add = "a <-> b")
  refused("a -- b -- c", add = "u [latent]; u -> {a c}")
  refused("z -> b", add = "b -- c")
  refused("z -> b <- c", add = "b -- c")
  refused("z -> {a b}; a -- b", drop = "z -> a")
  expect_equal(edges_of(dag_edit("a -- b", add = "z -> b <- a")), c("a -> b", "z -> b"))
  expect_equal(edges_of(dag_edit("a -- b", add = "z -> {a b}")), c("a -- b", "z -> a", "z -> b"))
  expect_equal(edges_of(dag_edit("a -- b", add = "a <-> b")), c("a -- b", "a <-> b"))
  expect_message(dag_edit("a -- b", add = "a -> m -> b"), "a -> b")
  expect_equal(edges_of(dag_edit("a -> b", add = "a -- b", drop = character())), "a -- b")
})

test_that("what a diagram was learned given is adjusted for wherever it is used", {
  withr::local_seed(1)
  data <- data.frame(site = factor(1:4), age = rnorm(400))
  shift <- 2 * as.integer(data$site) + data$age
  data$x <- shift + rnorm(400)
  data$y <- shift + data$x + rnorm(400)
  data$z <- shift + rnorm(400)
  tiers <- list("x", c("y", "z"))
  dag <- dag_learn(data, tiers = tiers, given = c("site", "age"), cor = "pearson")
  expect_equal(edges_of(dag), "x -> y")
  for (diagram in list(dag, dag_edit(dag, add = "z -> y"))) {
    expect_setequal(dag_adjust(diagram, "x", "y")[[1]], c("site", "age"))
    expect_false(dag_valid_adjustment(diagram, "x", "y"))
    expect_gt(dag_test(diagram, data)$p_value, 0.05)
  }
  effects <- dag_effects(dag, data, "x", "y", model = "linear")
  expect_equal(effects$estimate[1], coef(lm(y ~ x + site + age, data))[["x"]])
  expect_output(print(effects), "learned from data")
  withr::local_pdf(NULL)
  expect_equal(rownames(plot(dag, adjust = dag_adjust(dag, "x", "y"))), c("x", "y", "z"))
})

test_that("every arrow of an edited diagram is in each of the members, edited alike", {
  withr::local_seed(1)
  attempt <- function(...) {
    tryCatch(suppressMessages(dag_edit(...)), condep_error = function(error) NULL)
  }
  pairs <- utils::combn(letters[1:5], 2)
  checked <- 0
  for (i in seq_len(150)) {
    arrows <- paste(pairs[1, ], "->", pairs[2, ])[runif(10) < 0.45]
    dag <- dag_cpdag(c(letters[1:6], arrows))
    add <- replicate(sample(2, 1), paste(sample(letters[1:6], 2), collapse = " -> "))
    # To drop an edge and add it again is to direct it.
    arrows <- setdiff(arrows, c(add, sub("(.) -> (.)", "\\2 -> \\1", add)))
    drop <- if (length(arrows) > 0 && i %% 2 == 0) sub("->", "--", sample(arrows, 1))
    edited <- attempt(dag, add, drop)
    if (is.null(edited)) next
    members <- Filter(length, lapply(dag_alternatives(dag, Inf), attempt, add, drop))
    if (length(members) == 0) next
    checked <- checked + 1
    claimed <- edges_of(edited)[edited$type == "->"]
    expect_equal(setdiff(claimed, Reduce(intersect, lapply(members, edges_of))), character())
  }
  expect_gt(checked, 30)
})
