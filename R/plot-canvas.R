# A figure measured in inches, with a title above, and a legend and a note below.

canvas_margin <- 0.08
note_cex <- 0.75
no_room <- "no room"

# Calls `draw(region)` with the room that is left: a list of `left`, `right`, `bottom` and `top`.
# `text` is all the text that `draw` will write.
draw_canvas <- function(draw, text, main = NULL, legend = NULL, note = NULL) {
  local_plot(mar = c(0, 0, 0, 0), pty = "m")
  graphics::plot.new()
  grDevices::dev.hold()
  withr::defer(grDevices::dev.flush())
  # Recorded as one step, which is run again when a window is resized or the plot is copied to
  # another device. Otherwise the text would no longer fit the shapes made for it.
  drawn <- grDevices::recordGraphics(
    paint_canvas(draw, text, main, legend, note),
    list(draw = draw, text = text, main = main, legend = legend, note = note),
    topenv()
  )
  # An error inside the recorded step would leave the device locked.
  if (identical(drawn, no_room)) {
    abort_input(
      c("The figure is too small for this plot.", i = "Enlarge the plot window or the device."),
      class = "small_figure", call = NULL
    )
  }
  drawn
}

paint_canvas <- function(draw, text, main, legend, note) {
  keys <- legend_keys(legend)
  size <- graphics::par("pin")
  local_plot(
    c(text, main, note, vapply(keys, `[[`, "", "label")),
    usr = c(0, size[1L], 0, size[2L]), xpd = NA, lheight = 1, lend = "butt"
  )
  margin <- min(canvas_margin, size / 20)
  region <- list(left = margin, right = size[1L] - margin, bottom = margin, top = size[2L] - margin)
  region <- draw_title(main, region)
  region <- draw_note(note, region)
  region <- draw_legend(keys, region)
  if (min(region_size(region)) < 2 * line_height(smallest_cex())) {
    return(no_room)
  }
  draw(region)
}

region_size <- function(region) {
  c(region$right - region$left, region$top - region$bottom)
}

# Titles, notes and legends shrink in a small figure, to leave room for the picture.
furniture_cex <- function(cex) {
  max(cex * min(1, graphics::par("pin") / (4 * graphics::par("cex"))), smallest_cex())
}

# Each of these returns the region less the room that it took.
draw_title <- function(main, region) {
  if (length(main) == 0L || identical(main, "")) {
    return(region)
  }
  cex <- furniture_cex(1.05)
  main <- paragraph(main, region, cex, font = 2L)
  height <- label_size(main, cex)$height
  draw_text((region$left + region$right) / 2, region$top - height / 2, main,
            cex = cex, font = 2L)
  region$top <- region$top - height - canvas_margin
  region
}

draw_note <- function(note, region) {
  if (length(note) == 0L) {
    return(region)
  }
  cex <- furniture_cex(note_cex)
  note <- paragraph(note, region, cex)
  height <- label_size(note, cex)$height
  draw_text((region$left + region$right) / 2, region$bottom + height / 2, note,
            cex = cex)
  region$bottom <- region$bottom + height + canvas_margin / 2
  region
}

paragraph <- function(text, region, cex, font = 1L) {
  lines <- fit_labels(code_lines(text), region_size(region)[1L], cex, font = font)
  paste(lines, collapse = "\n")
}

# A remark is one line, at the foot of the region, on what there was no room for.
above_remark <- function(region) {
  region$bottom <- region$bottom + line_height(furniture_cex(note_cex))
  region
}

draw_remark <- function(remark, region) {
  cex <- furniture_cex(note_cex)
  draw_text(
    (region$left + region$right) / 2, region$bottom + 0.3 * line_height(cex),
    fit_labels(remark, region_size(region)[1L], cex, max_lines = 1L),
    cex = cex, font = 3L, col = condep_colours[["grey"]]
  )
}

shortfall <- function(shown, total, things) {
  if (shown < total) {
    sprintf(
      "Showing %s of %s %s. A larger figure shows more.", format_count(shown), format_count(total),
      things
    )
  }
}
