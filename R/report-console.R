# Blocks as lines for the console.

column_gap <- 2L

# A text column is not squeezed below this; the table is split into panels instead.
narrowest_wrapped_column <- 18L

console_report <- function(blocks, style = report_style(), width = getOption("width", 80L)) {
  lines <- character()
  joined <- TRUE
  for (block in blocks[lengths(blocks) > 0L]) {
    lines <- c(lines, if (!joined) "", console_block(block, style, width))
    # A title, or a sentence that ends in a colon, leads straight into what follows.
    joined <- block$type == "title" || (block$type == "text" && endsWith(lines[length(lines)], ":"))
  }
  lines
}

console_block <- function(block, style, width) {
  if (block$type == "table") {
    return(console_table(table_cells(block, style), width))
  }
  text <- if (block$type == "code") code_lines(block$text) else block$text
  text <- console_text(text)
  switch(block$type,
    title = as.character(cli::style_bold(unlist(lapply(text, wrap_text, width)))),
    text = unlist(lapply(text, wrap_text, width)),
    items = unlist(lapply(text, console_item, width)),
    code = text
  )
}

code_lines <- function(text) {
  unlist(strsplit(paste0(text, "\n"), "\n", fixed = TRUE))
}

# What the locale cannot show becomes <U+1234> before it is measured, so columns still line up.
console_text <- function(text) {
  enc2native(visible_text(text))
}

console_item <- function(text, width) {
  lines <- wrap_text(text, width - 2L)
  paste0(c("- ", rep("  ", length(lines) - 1L)), lines)
}

console_table <- function(table, width) {
  note <- table$note
  if (length(note) > 0L && note != "No rows.") {
    note <- wrap_text(paste(note, "See all with print(x, max_rows = Inf)."), width)
  }
  if (length(table$cells) == 0L) {
    return(note)
  }
  columns <- lapply(Map(c, table$header, table$cells, USE.NAMES = FALSE), console_text)
  widths <- vapply(columns, function(text) max(text_width(text)), 1L)
  # In order of preference: as it is, with narrow gaps, with text wrapped, and in panels.
  if (line_width(widths) > width && line_width(widths, gap = 1L) <= width) {
    return(c(console_panel(columns, widths, table$right, gap = 1L), note))
  }
  squeezed <- squeeze_columns(widths, table$right, width)
  if (line_width(squeezed) <= width) {
    return(c(console_panel(columns, squeezed, table$right), note))
  }
  c(console_panels(columns, widths, table$right, width), note)
}

console_panels <- function(columns, widths, right, width) {
  # The first column ties the panels together if it is a short key; else row numbers do.
  key <- columns[[1L]][-1L]
  is_measure <- right[1L] && any(grepl("\\D", key))
  if (anyDuplicated(key) || is_measure || widths[1L] > width / 4) {
    numbers <- c("", seq_along(key))
    columns <- c(list(numbers), columns)
    widths <- c(max(nchar(numbers)), widths)
    right <- c(TRUE, right)
  }
  widths <- pmin(widths, (width - column_gap) %/% 2L)
  panels <- lapply(split_columns(widths, width), function(j) {
    c("", console_panel(columns[j], widths[j], right[j]))
  })
  unlist(panels, use.names = FALSE)[-1L]
}

line_width <- function(widths, gap = column_gap) {
  sum(widths) + gap * (length(widths) - 1L)
}

# Narrows the widest text columns, as little as will make the table fit.
squeeze_columns <- function(widths, right, width) {
  limit <- min(max(widths), width)
  repeat {
    widths[!right] <- pmin(widths[!right], limit)
    if (line_width(widths) <= width || limit <= narrowest_wrapped_column) {
      return(widths)
    }
    limit <- limit - 1L
  }
}

# Groups of columns that fit the width, each led by the first column.
split_columns <- function(widths, width) {
  panels <- list(1L)
  for (j in seq_along(widths)[-1L]) {
    last <- length(panels)
    if (line_width(widths[c(panels[[last]], j)]) <= width) {
      panels[[last]] <- c(panels[[last]], j)
    } else {
      panels[[last + 1L]] <- c(1L, j)
    }
  }
  panels
}

# A row is as many lines high as its most wrapped cell.
console_panel <- function(columns, widths, right, gap = column_gap) {
  wrapped <- Map(wrap_column, columns, widths)
  heights <- do.call(pmax, lapply(wrapped, lengths))
  before <- cumsum(heights) - heights
  padded <- lapply(seq_along(columns), function(j) {
    counts <- lengths(wrapped[[j]])
    lines <- character(sum(heights))
    lines[rep(before, counts) + sequence(counts)] <- unlist(wrapped[[j]])
    pad_text(lines, widths[j], right[j])
  })
  sub(" +$", "", do.call(paste, c(padded, sep = strrep(" ", gap))))
}

wrap_column <- function(text, width) {
  lines <- as.list(text)
  long <- text_width(text) > width
  lines[long] <- lapply(text[long], wrap_text, width)
  lines
}
