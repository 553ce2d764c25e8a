# Users' text made safe to measure, and broken into lines by the room it takes on screen.

# Control characters and invalid bytes are shown as escapes; all else is left as it is.
visible_text <- function(text) {
  text <- as.character(text)
  text[is.na(text)] <- "NA"
  unsafe <- !validEnc(text) | has_control_cpp(text)
  if (any(unsafe)) text[unsafe] <- encodeString(text[unsafe])
  text
}

# A Japanese character takes two columns.
text_width <- function(text) {
  nchar(text, type = "width")
}

pad_text <- function(text, width, right = FALSE) {
  padding <- strrep(" ", pmax.int(width - text_width(text), 0L))
  if (right) paste0(padding, text) else paste0(text, padding)
}

# The lines of each string, as a list. strwrap() will not do: it squeezes the spaces inside a name
# and cannot break Japanese. A line ends at a space, else after one of `also_after`, else where it
# is full.
wrap_each <- function(text, width, also_after = c("_", "/", "\u3001", "\u3002")) {
  lines <- as.list(text)
  long <- which(text_width(text) > width)
  if (length(long) > 0L) {
    each <- strsplit(text[long], "", fixed = TRUE)
    characters <- unlist(each)
    lines[long] <- wrap_cpp(each, text_width(characters), characters %in% also_after, width)
  }
  lines
}

wrap_text <- function(text, width, ...) unlist(wrap_each(text, width, ...))

# The row of each item, when items fill rows of the given room from left to right.
flow_rows <- function(widths, room) {
  rows <- integer(length(widths))
  row <- 1L
  used <- 0
  for (i in seq_along(widths)) {
    if (used > 0 && used + widths[i] > room) {
      row <- row + 1L
      used <- 0
    }
    rows[i] <- row
    used <- used + widths[i]
  }
  rows
}
