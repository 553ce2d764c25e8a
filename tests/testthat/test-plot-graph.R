keys <- list(legend_edge(c("positive", "negative")), NULL, legend_node("given", shape = "box"))
path <- list(from = 1:2, to = 2:3)
abc <- list(name = c("a", "b", "c"))

test_that("every name is drawn, none overlapping or clipped", {
  withr::local_seed(1)
  for (size in c(1, 2, 5, 30, 200)) {
    for (names in list(paste0("V", 1:size), paste0(rep_len(japanese_names, size), 1:size))) {
      for (layout in c("force", "layered", "circle")) {
        edges <- random_edges(size, 1.3 * size, if (layout == "layered") "->" else "--")
        text <- expect_legible(draw_graph(list(name = names), edges, keys, layout, main = "Title"))
        expect_identical(setdiff(c(names, "positive", "given", "Title"), text), character())
      }
    }
  }
})

test_that("long names are wrapped whole, on pages of any shape", {
  withr::local_seed(2)
  for (page in list(c(7, 7), c(10, 4), c(4, 9))) {
    for (size in c(5, 30)) {
      names <- long_names(size)
      edges <- random_edges(size, size)
      text <- expect_legible(draw_graph(list(name = names), edges), page[1], page[2])
      expect_identical(paste(text, collapse = " "), paste(names, collapse = " "))
    }
  }
})

test_that("nodes are numbered, then dots, when names do not fit, and the figure says so", {
  withr::local_seed(3)
  nodes <- list(name = c("exposure", long_names(199)), priority = c(1, rep(0, 199)))
  text <- expect_legible(draw_graph(nodes, random_edges(200, 250)))
  expect_identical(text, c("exposure", 2:200, "Nodes are numbered in order; enlarge for names."))

  star <- list(from = rep(7, 1999), to = setdiff(1:2000, 7))
  text <- expect_legible(draw_graph(list(name = paste0("gene", 1:2000)), star))
  expect_identical(text[1], "gene7")
  expect_match(text[length(text)], paste0("^Showing ", length(text) - 1, " of 2,000 names"))
})

test_that("edge labels keep clear of each other, or are counted as left out", {
  withr::local_seed(4)
  edges <- c(random_edges(5, 10), list(label = paste0("0.", 10:19)))
  expect_true(all(edges$label %in% expect_legible(draw_graph(list(name = long_names(5)), edges))))
  edges <- c(random_edges(20, 190), list(label = "0.123456"))
  text <- expect_legible(draw_graph(list(name = letters[1:20]), edges), 4, 4)
  expect_match(text[length(text)], paste0(" ", sum(text == "0.123456"), " of 190 edge labels"))
})

test_that("stored positions are followed, and coincident ones parted", {
  withr::local_pdf(NULL)
  xy <- draw_graph(c(abc, list(x = c(0, 10, 5), y = c(1, 1, 9))), path, layout = "layered")
  expect_equal(xy["c", "x"], mean(xy[c("a", "b"), "x"]))
  expect_equal(xy["a", "y"], xy["b", "y"])
  expect_gt(xy["c", "y"], xy["a", "y"])
  expect_equal(draw_graph(abc, path, layout = xy[3:1, ]), xy)
  expect_identical(expect_legible(draw_graph(c(abc, list(x = 1, y = 1)), path)), abc$name)
})

test_that("a wrong layout or title is refused", {
  withr::local_pdf(NULL)
  for (layout in list(diag(2), diag(3), cbind(1:3, NA), 1, rbind(a = 1:2, b = 1:2, d = 1:2))) {
    expect_error(draw_graph(abc, path, layout = layout), class = "condep_error_bad_layout")
  }
  expect_error(draw_graph(abc, path, layout = "spring"), class = "condep_error_argument")
  expect_error(draw_graph(abc, path, main = 1:2), class = "condep_error_argument")
})

test_that("drawing leaves the session as it was", {
  expect_tidy_plot(draw_graph(list(name = japanese_names), list(from = 1:4, to = 2:5), keys))
  expect_tidy_plot(draw_graph(list(name = character()), list(from = integer(), to = integer())))
})

test_that("a graph past the limit is refused", {
  expect_error(draw_graph(list(name = 1:20001), path), class = "condep_error_limit")
})

test_that("each node has its own border width", {
  file <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(file, draw_graph(c(abc, list(lwd = c(1, 8, 1))), path), compress = FALSE)
  expect_true("6.00 w" %in% readLines(file, warn = FALSE)) # lwd = 1 is 0.75 points.
})
