test_that("each weight is Jones and West's, and they sum to the fitted correlation", {
  withr::local_seed(1)
  for (trial in 1:10) {
    graph <- igraph::set_vertex_attr(igraph::sample_gnp(7, 0.55), "name", value = letters[1:7])
    data <- matrix(rnorm(140), 20, dimnames = list(NULL, letters[1:7]))
    fit <- ggm_fit(cor(data), graph, n = 20)
    precision <- solve(fitted(fit))
    paths <- lapply(igraph::all_simple_paths(graph, "a", "b"), as.integer)
    expected <- vapply(paths, function(path) {
      prod(-precision[cbind(path[-1], path[-length(path)])]) *
        det(precision[-path, -path, drop = FALSE]) / det(precision)
    }, 0)
    why <- ggm_explain(fit, "a", "b", max_paths = Inf)
    rows <- match(why$path, vapply(paths, function(p) paste(letters[p], collapse = " -- "), ""))
    expect_setequal(rows, seq_along(paths))
    expect_equal(why$weight, expected[rows], tolerance = 1e-6)
    expect_equal(sum(why$weight), fitted(fit)["a", "b"])
    expect_false(is.unsorted(lengths(paths)[rows]))
  }
})

test_that("a cut list ends with the rest", {
  fit <- ggm_fit(0.5 * diag(40) + 0.5, n = 100)
  why <- ggm_explain(fit, "V1", "V2")
  expect_equal(nrow(why), 101)
  expect_false(attr(why, "complete"))
  expect_equal(why$path[c(1, 101)], c("V1 -- V2", "(all other paths)"))
  expect_equal(sum(why$weight), 0.5)
})

test_that("a long chain of strong links neither overflows nor underflows", {
  chain <- data.frame(from = paste0("V", 1:299), to = paste0("V", 2:300))
  fit <- ggm_fit(0.999^abs(outer(1:300, 1:300, `-`)), chain, n = 1000)
  expect_equal(ggm_explain(fit, "V1", "V300")$weight, 0.999^299, tolerance = 1e-6)
})

test_that("bad arguments are refused", {
  fit <- ggm_fit(video_cor, n = 63)
  expect_error(ggm_explain(fit, "likes", "likes"), class = "condep_error_overlap")
  expect_error(ggm_explain(fit, "like", "views"), "likes", class = "condep_error_unknown_name")
  expect_error(ggm_explain(video_cor, "likes", "views"), class = "condep_error_argument")
})

test_that("an explanation prints", {
  fit <- ggm_prune(video_cor, n = 63)
  apart <- ggm_fit(video_cor, ~ views:likes, n = 63)
  expect_snapshot({
    ggm_explain(fit, "duration", "likes")
    ggm_explain(fit, "views", "likes", max_paths = 1)
    ggm_explain(apart, "duration", "likes")
  })
})

test_that("a cut list has the same paths for any order of the columns", {
  explain <- function(data) ggm_explain(ggm_fit(data), "mpg", "wt", max_paths = 5)
  expect_equal(explain(rev(mtcars)), explain(mtcars))
})
