test_that("parameters last until the caller exits", {
  draw <- function() {
    local_plot(mfrow = c(2, 2), mai = rep(0.3, 4), las = 1)
    plot(1:3, log = "y")
    expect_identical(par("las"), 1L)
  }
  expect_tidy_plot(draw())
})

test_that("graphs fill the panels of the user's grid in turn", {
  withr::local_pdf(NULL)
  par(mfrow = c(1, 3))
  for (panel in 1:3) {
    draw_graph(list(name = c("a", "b")), list(from = 1, to = 2))
    expect_identical(par("mfg")[2], panel)
  }
})

test_that("pdf() draws Japanese and Russian, and spells out what no font has", {
  names <- c(japanese_names[1], "\u0412\u043e\u0437", "\u0627")
  draw <- function() draw_graph(list(name = names), list(from = 1, to = 2))
  expect_identical(expect_legible(draw()), c(names[1:2], "<U+0627>"))
  expect_tidy_plot(draw())
  withr::local_locale(c(LC_CTYPE = "C"))
  expect_tidy_plot(draw())
})

test_that("Russian names fit the page, although R mismeasures them", {
  names <- paste0(strrep("\u0412\u043e\u0437 ", 6), 1:12)
  expect_legible(draw_graph(list(name = names), list(from = 1:11, to = 2:12)))
  expect_legible(draw_intervals(names, 1:12))
})

test_that("a plot copied to another device is fitted to it afresh", {
  withr::local_pdf(NULL, width = 12, height = 12)
  dev.control("enable")
  draw_graph(list(name = long_names(8)), list(from = 1:7, to = 2:8))
  recorded <- recordPlot()
  expect_gt(length(expect_legible(replayPlot(recorded), 4, 4)), 8)
})

test_that("a figure with no room is refused, and par() is restored", {
  withr::local_pdf(NULL, width = 0.15, height = 0.15)
  margins <- par("mar")
  expect_error(
    draw_graph(list(name = "a"), list(from = integer(), to = integer())),
    class = "condep_error_small_figure"
  )
  expect_identical(par("mar"), margins)
})
