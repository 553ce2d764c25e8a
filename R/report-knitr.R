# Blocks as Markdown, which pandoc turns into HTML, Word or PDF.

#' @exportS3Method knitr::knit_print
knit_print.condep_result <- function(x, options = NULL, ...) {
  if (!isTRUE(knitr::opts_knit$get("out.format") %in% c("markdown", "jekyll"))) {
    return(print(x))
  }
  style <- report_style(options[["condep.max_rows"]])
  paged <- !is.null(knitr::pandoc_to()) && !knitr::is_html_output()
  knitr::asis_output(markdown_report(report_blocks(x), style, paged))
}

#' @exportS3Method knitr::knit_print
knit_print.condep_table <- knit_print.condep_result

# Characters across a page of Word or LaTeX. A wider table would have its numbers broken in two.
page_width <- 66L

markdown_report <- function(blocks, style = report_style(), paged = FALSE) {
  parts <- lapply(blocks[lengths(blocks) > 0L], markdown_block, style, paged)
  paste0("\n\n", paste(unlist(parts), collapse = "\n\n"), "\n\n")
}

# One string for each paragraph.
markdown_block <- function(block, style, paged) {
  switch(block$type,
    title = paste0("**", markdown_text(block$text), "**"),
    text = markdown_text(block$text),
    items = paste("-", markdown_text(block$text), collapse = "\n"),
    code = markdown_code(block$text),
    table = markdown_table(table_cells(block, style), paged)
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

markdown_table <- function(table, paged) {
  note <- if (length(table$note) > 0L) paste0("*", table$note, "*")
  if (length(table$cells) == 0L || length(table$cells[[1L]]) == 0L) {
    return(note)
  }
  panel <- new_panel(Map(c, table$header, table$cells, USE.NAMES = FALSE), table$right)
  panels <- if (paged) fit_panels(panel, page_width, paper = TRUE) else list(panel)
  c(vapply(panels, markdown_panel, "", paged), note)
}

# If a table has a line of over 72 characters, pandoc shares the page among its columns by the
# lengths of their rules. On paper that is always wanted.
markdown_panel <- function(panel, paged) {
  shares <- pmin(panel$widths, 40L) + column_gap
  rules <- strrep("-", shares * if (paged) ceiling(72 / sum(shares)) else 1L)
  rules <- ifelse(panel$right, paste0(rules, ":"), paste0(":", rules))
  cells <- matrix(markdown_text(unlist(panel$columns)), ncol = length(rules))
  rows <- rbind(cells[1L, ], rules, cells[-1L, , drop = FALSE])
  paste0("| ", apply(rows, 1L, paste, collapse = " | "), " |", collapse = "\n")
}
