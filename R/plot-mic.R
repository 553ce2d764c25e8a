#' Plot a MIC fit
#'
#' `type = "grid"` draws the points under the winning grid. Each cell is shaded by how many more
#' points it holds than it would if the variables were independent. `type = "matrix"` draws the
#' characteristic matrix and marks the winning shape; both of its axes are logarithmic.
#'
#' @param x A result of [mic_fit()].
#' @param type What to draw.
#' @param main,xlab,ylab The title and the labels of the axes. `NULL` chooses them.
#' @param log For the grid, the axes to draw on a logarithmic scale: `"x"`, `"y"` or `"xy"`.
#' @param ... For the grid, graphical parameters of the points, such as `col`, `pch` and `cex`.
#' @return `x`, invisibly.
#' @inherit mic references
#' @examples
#' set.seed(1)
#' x <- runif(500)
#' y <- sin(4 * pi * x) + rnorm(500, sd = 0.3)
#' fit <- mic_fit(x, y)
#' plot(fit)
#' plot(fit, type = "matrix")
#' @export
plot.condep_mic <- function(x, type = c("grid", "matrix"), main = NULL, xlab = NULL, ylab = NULL,
                            log = "", ...) {
  type <- check_choice(type, c("grid", "matrix"))
  log <- check_choice(log, c("", "x", "y", "xy"))
  if (type == "grid") check_point_style(...) else check_dots_empty(...)
  if (anyNA(x$shape)) {
    abort_input("There is no grid to plot: MIC needs at least 4 complete rows.", "too_few_rows")
  }
  axes <- if (type == "grid") x$variables else paste("Bins on", x$variables)
  score <- paste(mic_name(x), "=", format_number(x$statistics[["mic"]]))
  titles <- c(
    main = check_string(main %||% score, "main"),
    x = check_string(xlab %||% axes[1L], "xlab"),
    y = check_string(ylab %||% axes[2L], "ylab")
  )
  check_positive_axes(x, log)

  local_plot(text = c(titles, x$scales$x$levels, x$scales$y$levels), mar = c(4.1, 4.1, 3.6, 4.6))
  if (type == "grid") draw_mic_grid(x, log, ...) else draw_mic_matrix(x)
  draw_mic_titles(titles)
  invisible(x)
}

check_point_style <- function(..., .call = parent.frame()) {
  style <- list(...)
  known <- rlang::names2(style) %in% c("col", "bg", "pch", "cex", "lwd")
  do.call(check_dots_empty, c(style[!known], .call = .call))
}

check_positive_axes <- function(fit, log, call = parent.frame()) {
  refused <- c(grepl("x", log), grepl("y", log)) & vapply(fit$points, min, 0) <= 0
  if (any(refused)) {
    abort_input(
      "{.val {fit$variables[refused]}} must be above 0 for a logarithmic axis.",
      class = "argument", call = call
    )
  }
}

draw_mic_grid <- function(fit, log, ...) {
  graphics::plot.new()
  graphics::plot.window(range(fit$points$x), range(fit$points$y), log = log)
  x_ends <- graphics::grconvertX(0:1, "npc")
  y_ends <- graphics::grconvertY(0:1, "npc")
  x_edges <- c(x_ends[1L], fit$grid$x, x_ends[2L])
  y_edges <- c(y_ends[1L], fit$grid$y, y_ends[2L])

  excess <- pmax(cell_ratios(fit), 1)
  limits <- c(1, max(2, excess))
  colours <- pale_shades
  graphics::rect(
    x_edges[row(excess)], y_edges[col(excess)],
    x_edges[row(excess) + 1L], y_edges[col(excess) + 1L],
    col = shade_of(excess, limits, colours), border = NA
  )
  graphics::abline(
    v = fit$grid$x, h = fit$grid$y,
    col = condep_colours[["vermillion"]], lwd = min(1.2, max(25 / length(excess), 0.2))
  )
  draw_mic_points(fit$points, ...)
  draw_scale_axis(1L, fit$scales$x)
  draw_scale_axis(2L, fit$scales$y)
  graphics::box()
  draw_shade_key(limits, colours, "Points / expected")
}

# The points in each cell of the winning grid, over the number expected under independence.
cell_ratios <- function(fit) {
  bins <- lengths(fit$grid) + 1L
  cells <- 1L + findInterval(fit$points$x, fit$grid$x) +
    bins[1L] * findInterval(fit$points$y, fit$grid$y)
  counts <- matrix(tabulate(cells, prod(bins)), bins[1L])
  counts / pmax(outer(rowSums(counts), colSums(counts)), 1) * fit$n
}

draw_mic_points <- function(points, ...) {
  count <- length(points$x)
  style <- if (count > 5000L) list(pch = ".") else list(pch = 16, cex = min(0.9, 3 / count^0.28))
  style <- utils::modifyList(c(style, col = condep_colours[["ink"]]), list(...))
  do.call(graphics::points, c(list(points), style))
}

# `scale` is a column_scale().
draw_scale_axis <- function(side, scale) {
  if (!is.null(scale$levels)) {
    count <- length(scale$levels)
    room <- graphics::par("pin")[side] / min(count, 5)
    draw_level_axis(side, scale, fit_levels(scale$levels, room))
  } else if (!is.null(scale$time)) {
    ends <- graphics::par("usr")[2L * side - 1:0]
    attributes(ends) <- scale$time
    ticks <- pretty(ends)
    graphics::axis(side, at = ticks, labels = format(ticks))
  } else {
    graphics::axis(side)
  }
}

# `fitted` comes from fit_levels().
draw_level_axis <- function(side, scale, fitted, las = 0L) {
  graphics::axis(side, scale$first_code + seq_along(fitted$label) - 1, fitted$label, las = las,
                 cex.axis = fitted$cex, gap.axis = 0.1)
}

draw_mic_matrix <- function(fit) {
  edges <- seq_len(nrow(fit$matrix) + 1L) + 0.5
  graphics::plot.new()
  graphics::plot.window(range(edges), range(edges), log = "xy", xaxs = "i", yaxs = "i")
  shapes <- tidy.condep_mic(fit)
  limits <- c(0, if (fit$statistics[["mic"]] > 0) fit$statistics[["mic"]] else 1)
  colours <- shade_colours
  fill <- shade_of(shapes$score, limits, colours)
  draw_shapes <- function(x_bins, y_bins, ...) {
    graphics::rect(x_bins - 0.5, y_bins - 0.5, x_bins + 0.5, y_bins + 0.5, ...)
  }
  draw_shapes(shapes$x_bins, shapes$y_bins, col = fill, border = fill, lwd = 0.3)
  ticks <- if (max(edges) < 13) 2:12 else c(2:5, 7, outer(c(1, 2, 5), 10^(1:3)))
  graphics::axis(1L, ticks)
  graphics::axis(2L, ticks, las = 1)
  graphics::box()
  mark <- condep_colours[["orange"]]
  draw_shapes(fit$shape[1L], fit$shape[2L], border = mark, lwd = 2.5, xpd = TRUE)
  graphics::legend(
    "topright", sprintf("Best: %d by %d", fit$shape[1L], fit$shape[2L]),
    pch = 0, col = mark, pt.lwd = 2.5, pt.cex = 1.5, bty = "n", cex = 0.85
  )
  draw_shade_key(limits, colours, "Score")
}

shade_of <- function(values, limits, colours) {
  colours[1L + round((values - limits[1L]) / diff(limits) * (length(colours) - 1L))]
}

# A bar of `colours` in the right margin.
draw_shade_key <- function(limits, colours, title) {
  lines_out <- function(lines) {
    inches <- graphics::grconvertX(1, "npc", "inches") + lines * line_height()
    graphics::grconvertX(inches, "inches")
  }
  height_of <- function(share) graphics::grconvertY(0.15 + 0.7 * share, "npc")
  steps <- height_of(seq(0, 1, length.out = length(colours) + 1L))
  draw_bar <- function(bottom, top, ...) {
    graphics::rect(lines_out(0.5), bottom, lines_out(1.2), top, ..., xpd = NA)
  }
  draw_bar(steps[-length(steps)], steps[-1L], col = colours, border = colours)
  draw_bar(height_of(0), height_of(1), border = condep_colours[["grey"]])
  ticks <- pretty(limits, 4)
  ticks <- ticks[ticks >= limits[1L] & ticks <= limits[2L]]
  graphics::text(
    lines_out(1.4), height_of((ticks - limits[1L]) / diff(limits)), format(ticks),
    adj = 0, cex = 0.8, xpd = NA
  )
  graphics::text(lines_out(3.7), height_of(0.5), title, srt = 90, cex = 0.8, xpd = NA)
}

draw_mic_titles <- function(titles) {
  room <- graphics::par("pin")
  graphics::title(
    main = fit_labels(titles[["main"]], room[1L], graphics::par("cex.main"), 2L, font = 2L)
  )
  graphics::title(
    xlab = fit_labels(titles[["x"]], room[1L], max_lines = 1L),
    ylab = fit_labels(titles[["y"]], room[2L], max_lines = 1L),
    line = 2.6
  )
}
