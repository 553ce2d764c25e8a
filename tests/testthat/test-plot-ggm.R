video <- function() ggm_prune(video_cor, n = 63)

test_that("a small graph shows its names, its values and a legend", {
  text <- expect_legible(plot(video()))
  values <- c("0.25", "0.50", "0.74", "0.75", "-0.40", "-0.28")
  expected <- c(colnames(video_cor), values, "positive", "negative")
  expect_identical(setdiff(expected, text), character())
  expect_false(any(values %in% expect_legible(plot(video(), edge_labels = FALSE))))
  expect_tidy_plot(plot(video()))
})

test_that("sign shows in colour, and strength in width", {
  expect_identical(sign_colour(c(0.2, -0.2)), unname(condep_colours[c("blue", "vermillion")]))
  expect_identical(order(pcor_width(c(0.5, -0.7, 0.1), 0.7)), c(3L, 1L, 2L))
})

test_that("a larger graph has no values on its edges", {
  text <- expect_legible(plot(ggm_fit(cor(mtcars), n = 32)))
  expect_true(all(names(mtcars) %in% text))
  # Edge labels would be drawn after the last node.
  expect_identical(text[length(text)], "carb")
})

test_that("hidden edges and empty graphs are explained", {
  text <- expect_legible(plot(video(), min_pcor = 0.45))
  expect_match(text, "Not shown: 3 of 6, weaker than 0.45", all = FALSE)
  expect_false(any(c("negative", "0.25") %in% text))
  expect_true("The model has no edges." %in% expect_legible(plot(ggm_prune(diag(3), n = 50))))
})

test_that("one fit can be drawn in the positions of another", {
  withr::local_pdf(NULL)
  positions <- plot(video())
  expect_identical(plot(video()), positions)
  other <- plot(ggm_fit(video_cor, n = 63), layout = positions)
  expect_equal(diag(cor(other, positions)), c(x = 1, y = 1))
})

test_that("labels and groups are shown", {
  text <- expect_legible(
    plot(video(), labels = c(views = "plays"), groups = list(votes = c("likes", "dislikes")))
  )
  expect_true(all(c("plays", "votes", "duration") %in% text))
  expect_false("views" %in% text)
})

test_that("wrong arguments are refused", {
  withr::local_pdf(NULL)
  expect_error(plot(video(), layuot = "circle"), "layuot", class = "condep_error_argument")
  expect_error(plot(video(), layout = "layered"), class = "condep_error_argument")
  expect_error(plot(video(), edge_labels = NA), class = "condep_error_argument")
  expect_error(plot(video(), min_pcor = 2), class = "condep_error_argument")
})
