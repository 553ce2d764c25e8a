# Sentences, for a printed result, on what was missing and what was done about it. Those
# that report a departure from the textbook estimate have names.
moments_notes <- function(estimate, gaps, cor, missing) {
  size <- length(estimate$moments$variables)
  ordinal <- estimate$ordinal_columns
  c(
    character(),
    if (!is.null(gaps) && gaps$left_out > 0) left_out_note(gaps, missing),
    if (!is.null(gaps) && gaps$values > 0) missing_note(gaps, size, pairwise = ordinal > 0),
    if (cor == "polychoric" && ordinal < size) {
      sprintf("Ordinal variables: %d of %d; the rest are taken as normal.", ordinal, size)
    },
    shrinkage = if (estimate$shrinkage > 0) {
      paste(
        "The rows are too few for a maximum-likelihood estimate, so missing values were predicted",
        "with shrinkage toward a sparse graph."
      )
    },
    repair = if (estimate$repaired_eigenvalue < 0) {
      sprintf(
        "The correlation matrix was indefinite (smallest eigenvalue %.2g) and has been repaired.",
        estimate$repaired_eigenvalue
      )
    }
  )
}

left_out_note <- function(gaps, missing) {
  sprintf(
    "%s of %s rows %s %s and left out.",
    format_count(gaps$left_out), format_count(gaps$left_out + length(gaps$kept)),
    if (gaps$left_out == 1) "was" else "were", if (missing == "em") "empty" else "incomplete"
  )
}

missing_note <- function(gaps, size, pairwise) {
  rows <- length(gaps$kept)
  sprintf(
    "%s %s missing (%s%%), in %s of %s rows; %s.",
    format_count(gaps$values), if (gaps$values == 1) "value is" else "values are",
    formatC(100 * gaps$values / rows / size, format = "fg", digits = 2, width = 1),
    format_count(gaps$rows), format_count(rows),
    if (pairwise) "each pair uses the rows that have both" else "EM uses every observed value"
  )
}
