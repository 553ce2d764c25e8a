# Blocks as lines for the console.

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
    title = bold(wrap_text(text, width)),
    text = wrap_text(text, width),
    items = console_items(text, width),
    code = text
  )
}

bold <- function(lines) {
  if (cli::num_ansi_colors() > 1L) as.character(cli::style_bold(lines)) else lines
}

code_lines <- function(text) {
  unlist(strsplit(paste0(text, "\n"), "\n", fixed = TRUE))
}

# What the locale cannot show becomes <U+1234> before it is measured, so columns still line up.
console_text <- function(text) {
  enc2native(visible_text(text))
}

console_items <- function(text, width) {
  lines <- wrap_each(text, width - 2L)
  paste0(c("  ", "- ")[1L + (sequence(lengths(lines)) == 1L)], unlist(lines))
}

console_table <- function(table, width) {
  note <- table$note
  if (table$cut) {
    note <- wrap_text(paste(note, "See all with print(x, max_rows = Inf)."), width)
  }
  if (length(table$cells) == 0L) {
    return(note)
  }
  columns <- lapply(seq_along(table$cells), function(j) {
    enc2native(c(table$header[j], table$cells[[j]]))
  })
  panel <- new_panel(columns, table$right)
  for (gap in c(column_gap, 1L)) {
    if (line_width(panel$widths, gap) <= width) {
      return(c(console_panel(panel, gap), note))
    }
  }
  lines <- lapply(fit_panels(panel, width), function(panel) c("", console_panel(panel)))
  c(unlist(lines)[-1L], note)
}

console_panel <- function(panel, gap = column_gap) {
  columns <- panel$columns
  if (any(text_width(unlist(columns)) > rep(panel$widths, lengths(columns)))) {
    columns <- wrap_rows(columns, panel$widths)
  }
  for (j in seq_along(columns)) {
    columns[[j]] <- pad_text(columns[[j]], panel$widths[j], panel$right[j])
  }
  lines <- do.call(paste, c(columns, sep = strrep(" ", gap)))
  if (any(endsWith(lines, " "))) sub(" +$", "", lines) else lines
}

# A row is as many lines high as its most wrapped cell.
wrap_rows <- function(columns, widths) {
  wrapped <- Map(wrap_each, columns, widths)
  heights <- do.call(pmax.int, lapply(wrapped, lengths))
  before <- cumsum(heights) - heights
  lapply(wrapped, function(cells) {
    counts <- lengths(cells)
    replace(character(sum(heights)), rep(before, counts) + sequence(counts), unlist(cells))
  })
}
