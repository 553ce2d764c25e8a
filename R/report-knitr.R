# Blocks as Markdown, which pandoc turns into HTML, Word or PDF.

#' @exportS3Method knitr::knit_print
knit_print.condep_result <- function(x, options = NULL, ...) {
  if (!isTRUE(knitr::opts_knit$get("out.format") %in% c("markdown", "jekyll"))) {
    return(print(x))
  }
  style <- report_style(options[["condep.max_rows"]])
  knitr::asis_output(markdown_report(report_blocks(x), style))
}

#' @exportS3Method knitr::knit_print
knit_print.condep_table <- knit_print.condep_result

markdown_report <- function(blocks, style = report_style()) {
  parts <- lapply(blocks[lengths(blocks) > 0L], markdown_block, style)
  paste0("\n\n", paste(unlist(parts), collapse = "\n\n"), "\n\n")
}

# One string for each paragraph.
markdown_block <- function(block, style) {
  switch(block$type,
    title = paste0("**", markdown_text(block$text), "**"),
    text = markdown_text(block$text),
    items = paste("-", markdown_text(block$text), collapse = "\n"),
    code = markdown_code(block$text),
    table = markdown_table(table_cells(block, style))
  )
}

# A backslash makes any punctuation mark plain, except that R Markdown reads \( and \[ as maths,
# and that some readers split a table at \|. Those marks are written as character references.
markdown_text <- function(text) {
  text <- trimws(as_utf8(visible_text(text)))
  text <- gsub("([!-'*+/:-@\\\\^-`{}~]|(?<!\\w)-(?!\\d)|(?<=\\d)\\.(?!\\d)|\\.(?=\\.))", "\\\\\\1",
               text, perl = TRUE)
  for (mark in c("(", ")", "[", "]", "|")) {
    text <- gsub(mark, sprintf("&#%d;", utf8ToInt(mark)), text, fixed = TRUE)
  }
  text
}

markdown_code <- function(text) {
  lines <- as_utf8(visible_text(code_lines(text)))
  ticks <- unlist(regmatches(lines, gregexpr("`+", lines)))
  fence <- strrep("`", max(3L, nchar(ticks) + 1L))
  paste(c(fence, lines, fence), collapse = "\n")
}

markdown_table <- function(table) {
  note <- if (length(table$note) > 0L) paste0("*", table$note, "*")
  if (length(table$cells) == 0L || length(table$cells[[1L]]) == 0L) {
    return(note)
  }
  columns <- Map(markdown_column, table$header, table$cells, table$right, USE.NAMES = FALSE)
  c(paste0("| ", do.call(paste, c(columns, sep = " | ")), " |", collapse = "\n"), note)
}

# pandoc shares the page among the columns of a wide table by the lengths of their rules.
markdown_column <- function(header, cells, right) {
  rule <- strrep("-", min(max(text_width(c(header, cells))), 40L) + 2L)
  rule <- if (right) paste0(rule, ":") else paste0(":", rule)
  c(markdown_text(header), rule, markdown_text(cells))
}
