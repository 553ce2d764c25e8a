# Users' text made safe to measure, and broken into lines by the room it takes on screen.

# Control characters and invalid bytes are shown as escapes; all else is left as it is.
visible_text <- function(text) {
  text <- as.character(text)
  text[is.na(text)] <- "NA"
  unsafe <- !validEnc(text) | grepl("[\\x01-\\x1F\\x7F]", text, perl = TRUE, useBytes = TRUE)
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

# The lines of each string, as a list. Neither cli nor strwrap() will do: they squeeze the spaces
# inside a name, and break neither a long name nor Japanese. A line ends at a space, else after one
# of `also_after`, else where it is full.
wrap_each <- function(text, width, also_after = c("_", "/", "\u3001", "\u3002")) {
  lines <- as.list(text)
  long <- which(text_width(text) > width)
  lines[long] <- lapply(strsplit(text[long], "", fixed = TRUE), function(rest) {
    found <- character()
    while (length(rest) > 0L) {
      end <- line_end(rest, width, also_after)
      found <- c(found, paste(rest[seq_len(end)], collapse = ""))
      rest <- rest[-seq_len(end + identical(rest[end + 1L], " "))]
    }
    found
  })
  lines
}

line_end <- function(characters, width, also_after) {
  start <- characters[seq_len(min(length(characters), 2 * max(width, 1)))]
  full <- max(sum(cumsum(text_width(start)) <= width), 1L)
  if (full == length(characters)) {
    return(full)
  }
  ends <- full:1
  c(ends[characters[ends + 1L] == " "], ends[characters[ends] %in% also_after], full)[1L]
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
