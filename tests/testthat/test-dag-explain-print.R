test_that("an explanation reads as an argument", {
  expect_snapshot(dag_explain("Z -> W <- X -> Y", "Z", "Y", given = "W"))
  expect_snapshot(dag_explain("Z -> W <- X -> Y", "Z", "Y"))
  expect_snapshot(dag_explain("Z -> W <- X -> Y; W -> U; Z -> Y; X [adjusted]", "Z", "Y", "U"))
  expect_snapshot(dag_explain("a; b; c", c("a", "b"), "c"))
})

test_that("long paths and long lists are shortened, and say so", {
  expect_snapshot(dag_explain(paste(1:16, collapse = " -> "), 1, 16, given = 9))
  text <- printed(dag_explain(ladder_text(4), "n0", "n4", max_paths = 12))
  expect_equal(sum(grepl("^Path ", text)), 10)
  expect_match(text, "The other paths", all = FALSE)
  expect_match(text, "not all", all = FALSE)
})

test_that("the biasing paths come with the verdict on the adjustment, if that is invalid", {
  text <- function(dag, given) {
    paste(printed(dag_explain(dag, "X", "Y", given, paths = "biasing")), collapse = " ")
  }
  expect_match(text("X -> Y -> Z", "Z"), "for Z is not valid .* Z is a descendant")
  expect_match(text("X -> M -> Y", "M"), "for M is not valid .* M is a mediator")
  expect_match(text("X -> Y; U -> {X Y}; U [latent]", "U"), "not valid .* U is latent")
  expect_no_match(text("X -> Y; C -> {X Y}", "C"), "not valid")
  expect_tidy_plot(plot(dag_explain("X -> M -> Y", "X", "Y", "M", paths = "biasing")))
})
