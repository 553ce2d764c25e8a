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
