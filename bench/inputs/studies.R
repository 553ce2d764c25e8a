# Prints a matrix of text or numbers as a markdown table, with its row names under `corner`.
print_markdown <- function(cells, corner, title) {
  row <- function(values) paste("|", paste(values, collapse = " | "), "|")
  writeLines(c(
    "", title, "", row(c(corner, colnames(cells))), row(c("---", rep("---:", ncol(cells)))),
    apply(cbind(rownames(cells), cells), 1, row)
  ))
}

# Shares as whole or fractional percentages, keeping the shape.
as_percent <- function(shares, digits = 0) {
  shares[] <- ifelse(is.na(shares), "", sprintf("%.*f", digits, 100 * shares))
  shares
}
