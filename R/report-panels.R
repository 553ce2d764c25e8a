# A table fitted to a width in characters: by wrapping its text columns, or else by splitting it.

column_gap <- 2L

# A text column is not squeezed below this.
narrowest_wrapped_column <- 18L

# A panel has `columns` (character vectors that start with their headers), their `widths`, and
# `right`, which tells the columns of numbers.
new_panel <- function(columns, right) {
  widths <- vapply(columns, function(text) max(text_width(text)), 1L)
  list(columns = columns, widths = widths, right = right)
}

line_width <- function(widths, gap = column_gap) {
  sum(widths) + gap * (length(widths) - 1L)
}

# A list of panels, none wider than `width`, that together hold the columns of `panel`. On `paper`,
# where they may land on different pages, each repeats the names that the rows start with.
fit_panels <- function(panel, width, paper = FALSE) {
  squeezed <- squeeze_columns(panel$widths, panel$right, width)
  if (line_width(squeezed) <= width) {
    panel$widths <- squeezed
    return(list(panel))
  }
  leading <- if (paper) min(sum(cumsum(panel$right) == 0L), 2L, length(panel$right) - 1L) else 0L
  if (leading == 0L && !starts_with_key(panel, width)) {
    numbers <- c("", seq_len(length(panel$columns[[1L]]) - 1L))
    panel <- new_panel(c(list(numbers), panel$columns), c(TRUE, panel$right))
  }
  keys <- max(leading, 1L)
  panel$widths <- pmin(panel$widths, (width - keys * column_gap) %/% (keys + 1L))
  lapply(split_columns(panel$widths, width, seq_len(keys)), function(own) lapply(panel, `[`, own))
}

# Narrows the widest text columns, as little as will make the table fit.
squeeze_columns <- function(widths, right, width) {
  limit <- min(max(widths), width)
  text <- widths[!right]
  room <- width - line_width(widths) + sum(text)
  while (sum(pmin.int(text, limit)) > room && limit > narrowest_wrapped_column) {
    limit <- limit - 1L
  }
  widths[!right] <- pmin.int(text, limit)
  widths
}

# Is the first column short, and does it tell the rows apart, so that it can tie panels together?
starts_with_key <- function(panel, width) {
  key <- panel$columns[[1L]][-1L]
  is_measure <- panel$right[1L] && any(grepl("\\D", key))
  !is_measure && !anyDuplicated(key) && panel$widths[1L] <= width / 4
}

# As few groups of columns as fit the width, each led by the columns `keys`. They are made about
# equally wide, so that no column is left on its own.
split_columns <- function(widths, width, keys) {
  rest <- widths[-keys] + column_gap
  room <- width - line_width(widths[keys])
  count <- max(flow_rows(rest, room))
  while (room > max(rest) && max(flow_rows(rest, room - 1L)) == count) {
    room <- room - 1L
  }
  lapply(unname(split(seq_along(widths)[-keys], flow_rows(rest, room))), function(own) c(keys, own))
}
