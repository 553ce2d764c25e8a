# A result says what its report holds, once, as a list of blocks. The console and knitr each have
# one renderer for them. All text in a block is plain: no markup and no cli template.

# NULL entries in the list are skipped, so a method may write `if (...) block_text(...)`.
report_blocks <- function(x, ...) {
  UseMethod("report_blocks")
}

block_title <- function(text) {
  text_block("title", text)
}

# Each element is a sentence or paragraph that starts on a new line.
block_text <- function(text) {
  text_block("text", text)
}

# Each element is a bullet.
block_items <- function(text) {
  text_block("items", text)
}

# Each element is a line in fixed width that is never wrapped.
block_code <- function(text) {
  text_block("code", text)
}

# `table` is a data frame or a matrix. Only the rows that are shown are ever formatted.
block_table <- function(table, max_rows = 20) {
  list(type = "table", table = table, max_rows = max_rows)
}

text_block <- function(type, text) {
  if (length(text) > 0L) list(type = type, text = as.character(text))
}

# The reader's choices, which overrule those of the blocks.
report_style <- function(max_rows = NULL, digits = 3, call = parent.frame()) {
  if (!is.null(max_rows) && !identical(max_rows, Inf)) {
    check_count(max_rows, min = 0, call = call)
  }
  check_count(digits, min = 0, max = 15, call = call)
  list(max_rows = max_rows, digits = as.integer(digits))
}
