# Labels measured and wrapped for the present device. Lengths are in inches.

# Smaller text than this many points cannot be read.
smallest_font <- 5

smallest_cex <- function() {
  min(smallest_font / (graphics::par("ps") * graphics::par("cex")), 1)
}

line_height <- function(cex = 1) {
  1.2 * cex * graphics::par("cex") * graphics::par("ps") / 72
}

# `labels` come from plot_text() or fit_labels().
label_size <- function(labels, cex = 1, font = 1L) {
  lines <- nchar(gsub("[^\n]", "", labels)) + 1L
  width <- numeric(length(labels))
  groups <- split_by_family(labels)
  cex <- rep_len(cex, length(labels))
  for (k in seq_along(groups)) {
    for (size in unique(cex)) {
      own <- groups[[k]][cex[groups[[k]]] == size]
      width[own] <- graphics::strwidth(labels[own], "inches", size, font, family = names(groups)[k])
    }
  }
  list(width = width, height = lines * line_height(cex))
}

# text(), in the fonts that label_size() measures with.
draw_text <- function(x, y, labels, col = condep_colours[["ink"]], cex = 1, ...) {
  groups <- split_by_family(labels)
  for (k in which(lengths(groups) > 0L)) {
    own <- function(values) rep_len(values, length(labels))[groups[[k]]]
    graphics::text(
      own(x), own(y), own(labels), col = own(col), cex = own(cex), family = names(groups)[k], ...
    )
  }
}

# Wraps each text to at most `inches` wide, between words if that can be done. One that needs more
# than `max_lines` loses its middle, since long names tend to differ at their ends.
fit_labels <- function(text, inches, cex = 1, max_lines = 3L, font = 1L) {
  labels <- plot_text(text)
  widths <- label_size(labels, cex, font)$width
  for (i in which(widths > inches)) {
    by_words <- if (max_lines > 1L) flow_words(text[i], inches, cex, font)
    if (length(by_words) %in% seq_len(max_lines)) {
      labels[i] <- paste(by_words, collapse = "\n")
      next
    }
    whole <- trimws(labels[i], "right")
    columns <- floor(text_width(whole) * inches / widths[i])
    repeat {
      lines <- label_lines(whole, max(columns, 4L), max_lines)
      labels[i] <- paste(plot_text(lines), collapse = "\n")
      if (columns <= 4L || label_size(labels[i], cex, font)$width <= inches) break
      columns <- floor(columns * 0.93)
    }
  }
  labels
}

# The `label` of each level on one line of `inches`, and their `cex`. Text shrinks before it is
# shortened, and shortened names stay different.
fit_levels <- function(levels, inches, largest = 1) {
  widest <- max(label_size(plot_text(levels))$width)
  cex <- max(min(0.95 * inches / widest, largest), min(1.2 * smallest_cex(), 1))
  label <- fit_labels(levels, inches, cex, max_lines = 1L)
  same <- label %in% label[duplicated(label)]
  if (any(same)) {
    short <- suppressWarnings(abbreviate(visible_text(levels[same]), min(nchar(label[same]))))
    label[same] <- fit_labels(short, inches, cex, max_lines = 1L)
  }
  if (anyDuplicated(label)) {
    label <- fit_labels(paste(seq_along(levels), levels), inches, cex, max_lines = 1L)
  }
  list(label = label, cex = cex)
}

# A word ends at a space or a mark, before a capital, and after a Japanese or Chinese character.
label_words <- function(text) {
  ends <- paste0(
    "([ _/\u3001\u3002]+|(?<=\\w)-(?=\\pL)|\\.(?=\\pL)|\\p{Ll}(?=\\p{Lu})|",
    "[\\p{Lu}\\d](?=\\p{Lu}\\p{Ll}{2})|[\u3041-\u9fff](?![\u3001\u3002\u30fc]))"
  )
  strsplit(gsub(ends, "\\1\n", as_utf8(visible_text(text)), perl = TRUE), "\n", fixed = TRUE)[[1L]]
}

# Lines of whole words, or NULL if a word is too wide. A name in a sentence stays whole if it can.
flow_words <- function(text, inches, cex, font) {
  words <- label_words(text)
  phrase <- cumsum(c(TRUE, endsWith(words, " ")))[seq_along(words)]
  joined <- function(words, by) {
    vapply(unique(by), function(run) paste(words[by == run], collapse = ""), "")
  }
  width <- function(words) label_size(plot_text(words), cex, font)$width
  is_whole <- (width(joined(words, phrase)) <= inches)[phrase]
  words <- joined(words, cumsum(!is_whole | !duplicated(phrase)))
  lines <- trimws(joined(words, flow_rows(width(words), inches)), "right")
  if (all(width(lines) <= inches)) plot_text(lines)
}

label_lines <- function(label, columns, max_lines) {
  lines <- wrap_text(label, columns, also_after = c("-", "_", ".", "/", "\u3001", "\u3002"))
  if (length(lines) <= max_lines) {
    return(lines)
  }
  if (max_lines > 1L) {
    return(c(lines[seq_len(max_lines - 1L)], paste0("...", text_end(label, columns - 3L))))
  }
  end <- text_end(label, columns %/% 3L)
  paste0(wrap_text(label, max(columns - 3L - text_width(end), 1L))[1L], "...", end)
}

text_end <- function(text, columns) {
  characters <- strsplit(text, "", fixed = TRUE)[[1L]]
  paste(characters[rev(cumsum(rev(text_width(characters)))) <= columns], collapse = "")
}

# Boxes are lists of `x` and `y` (the centres), `half_width` and `half_height`. Tags are boxes that
# hold a line or two of text; they have no place until one is found.
new_tags <- function(label, cex) {
  size <- label_size(label, cex)
  nowhere <- rep(NA_real_, length(label))
  list(
    x = nowhere, y = nowhere, half_width = size$width / 2 + 0.015, half_height = size$height / 2,
    label = label, cex = cex
  )
}

# For a box of the given half sizes at each of the spots (x, y): does it stay inside `region` and
# at least `gap` from all of `taken`?
is_free <- function(x, y, half_width, half_height, taken, region, gap = 0) {
  slack <- 1e-9
  free <- x - half_width >= region$left - slack & x + half_width <= region$right + slack &
    y - half_height >= region$bottom - slack & y + half_height <= region$top + slack
  reach_x <- taken$half_width + half_width + gap
  reach_y <- taken$half_height + half_height + gap
  near <- which(
    taken$x > min(x) - reach_x & taken$x < max(x) + reach_x &
      taken$y > min(y) - reach_y & taken$y < max(y) + reach_y
  )
  for (j in near) {
    free <- free & (abs(x - taken$x[j]) >= reach_x[j] | abs(y - taken$y[j]) >= reach_y[j])
  }
  free
}

add_box <- function(boxes, x, y, half_width, half_height) {
  list(
    x = c(boxes$x, x), y = c(boxes$y, y),
    half_width = c(boxes$half_width, half_width), half_height = c(boxes$half_height, half_height)
  )
}

# Text on a white ground, so that lines behind it do not strike it through. NA spots are skipped.
draw_tags <- function(tags) {
  graphics::rect(
    tags$x - tags$half_width, tags$y - tags$half_height,
    tags$x + tags$half_width, tags$y + tags$half_height,
    col = "white", border = NA
  )
  draw_text(tags$x, tags$y, tags$label, cex = tags$cex)
}
