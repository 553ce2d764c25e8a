abc <- c("a", "b", "c")
two <- list(from = c("a", "b"), to = c("b", "c"))

test_that("an edge's sign shows in its colour and dashes, also when it has none", {
  look <- network_look(abc, edge_colours = c("#00FF00", "#FF0000"))
  panel <- list(from = abc, to = abc[c(2, 3, 1)], size = c(1, -1, 1), unsigned = 1:3 == 3)
  edges <- network_edges(panel, look, 1)
  expect_identical(edges$colour, c("#00FF00", "#FF0000", "#555555"))
  expect_identical(anyDuplicated(edges$lty), 0L)
  expect_true("no sign" %in% expect_legible(draw_networks(look, list(panel), NULL, "Edges.")))
})

test_that("a set scale gives one value one width in any plot", {
  widths <- function(size, ...) {
    file <- withr::local_tempfile(fileext = ".pdf")
    panels <- list(c(two, list(size = size)))
    withr::with_pdf(file, draw_networks(network_look(abc, ...), panels, NULL, ""), compress = FALSE)
    grep(" w$", readLines(file, warn = FALSE), value = TRUE, useBytes = TRUE)
  }
  width <- sprintf("%.2f w", 0.75 * (0.5 + 6.5 * 0.31))
  expect_true(width %in% widths(c(0.31, 0.4), edge_scale = 1))
  expect_true(width %in% widths(c(0.31, 0.9), edge_scale = 1))
  expect_false(width %in% widths(c(0.31, 0.4)))
})

test_that("panels have the same layout", {
  panels <- list(
    c(two, list(size = c(0.5, 0.2), title = "men")),
    list(from = "a", to = "c", size = -0.3, title = "women"),
    list(from = character(), to = character(), size = double(), title = "neither")
  )
  text <- drawn_text(draw_networks(network_look(abc), panels, "Title", "Edges."), 9, 4)
  spots <- lapply(abc, function(name) as.matrix(text[text$text == name, c("left", "bottom")]))
  expect_identical(nrow(spots[[1]]), 3L)
  for (other in spots[-1]) expect_lt(max(abs(diff(other - spots[[1]]))), 0.05)
})

test_that("a node's text grows with its size", {
  text <- drawn_text(plot(ggm_prune(video_cor, n = 63), sizes = c(views = 2, likes = 0)))
  size <- text$size[match(c("views", "comments", "likes"), text$text)]
  expect_equal(size, c(2 * size[2], size[2], smallest_font), tolerance = 0.05)
})

test_that("each of 30 groups has a number, on its nodes and in the legend", {
  names <- paste0("v", 1:60)
  look <- network_look(names, groups = paste("group", rep(1:30, each = 2)))
  chain <- list(from = names[-1], to = names[-60], size = rep(0.3, 59))
  text <- expect_legible(draw_networks(look, list(chain), NULL, "Edges."))
  expect_true(all(c(names, paste("group", 1:30)) %in% text))
  expect_true(all(table(text)[as.character(1:30)] == 3))
})
