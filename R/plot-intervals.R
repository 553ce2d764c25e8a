# A forest plot: a labelled row for each estimate and its interval, from the top down. If not all
# rows fit, those of the highest `priority` are drawn, and the figure says so in the words `kept`.
# `reference` is where a dashed line goes, or NULL; `legend` is a list of legend_point().
draw_intervals <- function(labels, estimate, low = NULL, high = NULL,
                           colour = condep_colours[["blue"]], filled = TRUE, reference = 0,
                           xlab = NULL, main = NULL, legend = NULL, note = NULL,
                           priority = 0, kept = "rows", call = parent.frame()) {
  check_title(main, call)
  rows <- with_defaults(
    list(label = labels, estimate = estimate, low = low, high = high, colour = colour,
         filled = filled, place = seq_along(labels), priority = priority),
    list(low = NA_real_, high = NA_real_), length(labels)
  )
  rows <- rows_of(rows, order(-rows$priority))
  draw_canvas(
    function(region) paint_intervals(rows, reference, xlab, kept, region),
    c(utils::head(rows$label, max_interval_rows), xlab), main, legend, note
  )
  invisible()
}

# No page has room for more.
max_interval_rows <- 1000L

paint_intervals <- function(rows, reference, xlab, kept, region) {
  total <- length(rows$label)
  if (total == 0L) {
    draw_text((region$left + region$right) / 2, (region$bottom + region$top) / 2,
              "Nothing to show.", cex = furniture_cex(0.9))
    return()
  }
  axis_cex <- furniture_cex(0.85)
  panel <- above_remark(region)
  panel$bottom <- panel$bottom + (if (is.null(xlab)) 1.6 else 2.8) * line_height(axis_cex)
  fitted <- fit_row_labels(rows$label, region_size(panel) * c(0.5, 1), axis_cex)
  shown <- length(fitted$label)
  top_down <- order(rows$place[seq_len(shown)])
  rows <- rows_of(rows, top_down)
  fitted$label <- fitted$label[top_down]

  # A few rows keep together in the middle of the figure.
  pitch <- min(region_size(panel)[2L] / shown, fitted$pitch + 2 * line_height())
  spare <- (region_size(panel)[2L] - shown * pitch) / 2
  panel$top <- panel$top - spare
  panel$bottom <- panel$bottom + spare
  panel$left <- panel$left + max(label_size(fitted$label, fitted$cex)$width) + 0.12
  panel$right <- panel$right - line_height(axis_cex)
  y <- panel$top - (seq_len(shown) - 0.5) * pitch
  draw_text(panel$left - 0.1, y, fitted$label, adj = c(1, 0.5), cex = fitted$cex)
  graphics::segments(panel$left, y, panel$right, y, col = "#EEEEEE")

  to_inches <- draw_scale(c(rows$estimate, rows$low, rows$high, reference), xlab, panel, axis_cex)
  if (!is.null(reference)) {
    graphics::segments(to_inches(reference), panel$bottom, y1 = panel$top, lty = "dashed",
                       col = condep_colours[["grey"]])
  }
  graphics::segments(to_inches(rows$low), y, to_inches(rows$high), y, col = rows$colour,
                     lwd = 2.2 * fitted$cex)
  draw_estimates(to_inches(rows$estimate), y, rows$colour, rows$filled, 1.2 * fitted$cex)
  if (shown < total) {
    draw_remark(shortfall(shown, total, kept), region)
  }
}

# The largest text at which all rows fit in `room`, or as many rows as fit in small text.
fit_row_labels <- function(text, room, largest) {
  least <- min(1.2 * smallest_cex(), largest)
  text <- utils::head(text, max(floor(room[2L] / line_height(least)), 1L))
  for (cex in unique(seq(largest, least, length.out = 4L))) {
    label <- fit_labels(text, room[1L], cex)
    pitch <- max(label_size(label, cex)$height) + 0.15 * line_height(cex)
    if (pitch * length(label) <= room[2L]) break
  }
  list(label = utils::head(label, max(floor(room[2L] / pitch), 1L)), cex = cex, pitch = pitch)
}

# Draws an axis that covers `values` under the panel, and returns the map from values to inches.
draw_scale <- function(values, title, panel, cex) {
  values <- values[is.finite(values)]
  ticks <- pretty(if (length(values) > 0L) values else 0:1, n = 5L, min.n = 2L)
  to_inches <- function(x) {
    share <- (x - ticks[1L]) / (ticks[length(ticks)] - ticks[1L])
    panel$left + pmin(pmax(share, 0), 1) * region_size(panel)[1L]
  }
  unit <- line_height(cex)
  at <- to_inches(ticks)
  ink <- condep_colours[["ink"]]
  graphics::segments(c(panel$left, at), panel$bottom, c(panel$right, at),
                     panel$bottom - c(0, rep(0.3 * unit, length(at))), col = ink)
  labels <- format(ticks, trim = TRUE)
  widths <- label_size(labels, cex)$width
  every <- ceiling((max(widths) + unit / 2) / (at[2L] - at[1L]))
  kept <- (seq_along(at) - which.min(abs(ticks))) %% every == 0
  centres <- pmin(at, panel$right + unit - widths / 2)
  draw_text(centres[kept], panel$bottom - unit, labels[kept], cex = cex)
  if (!is.null(title)) {
    title <- fit_labels(title, panel$right, cex, max_lines = 1L)
    centre <- min((panel$left + panel$right) / 2, panel$right - label_size(title, cex)$width / 2)
    draw_text(centre, panel$bottom - 2.2 * unit, title, cex = cex)
  }
  to_inches
}

draw_estimates <- function(x, y, colour, filled, cex) {
  graphics::points(x, y, pch = 21L, col = colour, bg = ifelse(filled, colour, "white"), cex = cex)
}
