# A legend that flows in centred rows below the picture. graphics::legend() neither wraps nor
# draws nodes.

legend_edge <- function(label, colour = condep_colours[["ink"]], width = 1.5, lty = "solid") {
  legend_entries("edge", label = label, colour = colour, width = width, lty = lty)
}

legend_node <- function(label, fill = node_defaults()$fill, border = node_defaults()$border,
                        lty = "solid", lwd = 1, shape = "round", mark = "") {
  legend_entries("node", label = label, fill = fill, border = border, lty = lty, lwd = lwd,
                 shape = shape, mark = mark)
}

legend_point <- function(label, colour = condep_colours[["blue"]], filled = TRUE) {
  legend_entries("point", label = label, colour = colour, filled = filled)
}

legend_entries <- function(kind, label, ...) {
  if (length(label) > 0L) .mapply(list, list(kind = kind, label = unname(label), ...), NULL)
}

thin_key <- function(key, factor) {
  if (key$kind == "edge") key$width <- key$width * factor
  key
}

legend_keys <- function(legend) {
  unlist(legend, recursive = FALSE, use.names = FALSE)
}

# Returns the region less the room that the legend took.
draw_legend <- function(keys, region) {
  if (length(keys) == 0L) {
    return(region)
  }
  cex <- furniture_cex(if (length(keys) > 12L) 0.6 else 0.8)
  unit <- line_height(cex)
  room <- region_size(region)[1L]
  symbol <- 2 * unit
  labels <- fit_labels(vapply(keys, `[[`, "", "label"), room - symbol - unit, cex, max_lines = 1L)
  widths <- symbol + label_size(labels, cex)$width + unit
  # Keys of one kind stay on one row if they can.
  kinds <- rle(vapply(keys, `[[`, "", "kind"))$lengths
  together <- tapply(widths, rep(seq_along(kinds), kinds), sum)
  rows <- if (max(together) <= room) {
    rep(flow_rows(together, room), kinds)
  } else {
    flow_rows(widths, room)
  }
  for (i in seq_along(keys)) {
    row <- rows == rows[i]
    indent <- (room - sum(widths[row]) + unit) / 2
    left <- region$left + indent + sum(widths[row & seq_along(row) < i])
    y <- region$bottom + (max(rows) - rows[i] + 0.5) * 1.25 * unit
    draw_key(keys[[i]], left + 0.8 * unit, y, unit)
    draw_text(left + symbol, y, labels[i], adj = c(0, 0.5), cex = cex)
  }
  region$bottom <- region$bottom + max(rows) * 1.25 * unit + canvas_margin
  region
}

draw_key <- function(key, x, y, unit) {
  switch(key$kind,
    edge = graphics::segments(x - 0.8 * unit, y, x + 0.8 * unit, y,
                              col = key$colour, lwd = key$width, lty = key$lty),
    node = {
      draw_node_shapes(add_box(NULL, x, y, 0.7 * unit, 0.42 * unit), key)
      if (nzchar(key$mark)) {
        cex <- max(0.8 * unit / line_height(), smallest_cex())
        draw_text(x, y, key$mark, col = text_colour(key$fill), cex = cex)
      }
    },
    point = draw_estimates(x, y, key$colour, key$filled, cex = 1)
  )
}
