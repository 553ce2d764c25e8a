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

# The lines of one string. strwrap() will not do: it squeezes the spaces inside a name and cannot
# break Japanese. A line ends at a space, else after a character that `also_after` matches, else
# where it is full.
wrap_text <- function(text, width, also_after = "[_/\u3001\u3002]") {
  if (text_width(text) <= width) {
    return(text)
  }
  characters <- strsplit(text, "", fixed = TRUE)[[1L]]
  edge <- c(0L, cumsum(text_width(characters)))
  space <- characters == " "
  lines <- character()
  first <- 1L
  while (first <= length(characters)) {
    last <- max(findInterval(edge[first] + width, edge) - 1L, first)
    if (last < length(characters)) {
      line <- last:first
      ends <- line[space[line + 1L]]
      if (length(ends) == 0L) ends <- line[grepl(also_after, characters[line], perl = TRUE)]
      last <- c(ends, last)[1L]
    }
    lines[length(lines) + 1L] <- paste(characters[first:last], collapse = "")
    first <- last + 1L + isTRUE(space[last + 1L])
  }
  lines
}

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
