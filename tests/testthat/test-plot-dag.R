test_that("a DAG is layered, unless it stores positions", {
  withr::local_pdf(NULL)
  layers <- plot(as_dag("a -> b -> c; a -> c"))
  expect_true(any(apply(layers, 2, function(axis) abs(sum(sign(diff(axis)))) == 2)))
  stored <- as_dag('a [pos="0,0"]; b [pos="2,1"]; c [pos="1,3"]; a -> b -> c')
  positions <- plot(stored)
  expect_equal(order(positions[, "x"]), c(1, 3, 2))
  expect_equal(order(positions[, "y"]), 3:1)
})

test_that("a DAG shows its labels, coefficients and roles", {
  dag <- as_dag('x [e,label="dose"]; y [o]; u [l]; u -> {x y}; x -> y [beta=0.25]')
  expect_tidy_plot(plot(dag))
  expect_setequal(
    expect_legible(plot(dag)), c("dose", "y", "u", "0.25", "exposure", "outcome", "latent")
  )
})

test_that("an explanation marks given nodes, open paths and blocks", {
  why <- dag_explain("Z -> W <- X -> Y; Z -> M -> Y", "Z", "Y", given = c("W", "M"))
  expect_tidy_plot(plot(why))
  text <- expect_legible(plot(why, panels = FALSE))
  expect_equal(
    setdiff(c("given", "open, not causal", "blocked path", "(blocks)"), text), character()
  )
  expect_false("(blocks)" %in% expect_legible(plot(why, paths = 1)))
  expect_error(plot(why, paths = 3), class = "condep_error_argument")
  expect_tidy_plot(plot(dag_explain("a; b", "a", "b")))
})

test_that("an explanation in a large graph shows only what it involves", {
  withr::local_pdf(NULL)
  dag <- c("x -> c <- y; c -> d -> e", paste0("x -> n", 1:40))
  expect_equal(rownames(plot(dag_explain(dag, "x", "y", "e"))), c("x", "c", "y", "d", "e"))
})

test_that("a node that blocks one path and opens another is called blocking only on the first", {
  why <- dag_explain("x <- a -> m <- b -> y; x <- m -> y", "x", "y", given = "m")
  text <- expect_legible(plot(why), 7, 5)
  expect_identical(
    grep("^Path", text, value = TRUE),
    c("Path 1: open, not causal", paste0("Path ", 2:4, ": blocked by m"))
  )
  expect_false("(blocks)" %in% expect_legible(plot(why, panels = FALSE)))
})

test_that("adjustment sets are drawn on their diagram, and a wrong one is called so", {
  dag <- as_dag("x <- a <- b -> y; x -> m -> y")
  text <- expect_legible(plot(dag, adjust = dag_adjust(dag, "x", "y")))
  expect_true(all(c("Given a", "Given b", "adjusted", "open, causal") %in% text))
  expect_false(any(grepl("not causal|valid", text)))
  expect_true("adjusted" %in% expect_legible(plot(dag, adjust = "a")))

  expect_true("Given b" %in% expect_legible(plot(dag, adjust = list("a", "b"))))

  marked <- as_dag(dag, "x", "y")
  expect_match(expect_legible(plot(marked, adjust = "m")), "Not a valid set. m is a", all = FALSE)
  expect_true("open, not causal" %in% expect_legible(plot(marked, adjust = character())))
  expect_error(plot(marked, adjust = "q"), class = "condep_error_unknown_name")
  expect_error(plot(marked, adjust = "x"), class = "condep_error_overlap")
  expect_error(plot(dag_adjust(marked)), "adjust = sets", class = "condep_error_no_plot")
})

test_that("a DAG takes groups", {
  expect_true("early" %in% expect_legible(plot(as_dag("a -> b"), groups = c(a = "early"))))
})

test_that("an explanation of a partly directed diagram draws one member, and says so", {
  why <- dag_explain("a -- b -- c", "a", "c")
  expect_match(drawn_text(plot(why), 7, 5)$text, "one DAG of several", all = FALSE)
  withr::local_pdf(NULL)
  member <- dag_explain(dag_alternatives(why$dag)[[1]], "a", "c")
  expect_equal(member$paths$path, why$paths$path)
  places <- function(xy) order(xy[, "y"], xy[, "x"])
  expect_equal(places(plot(why)), places(plot(member)))
})
