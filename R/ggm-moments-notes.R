# Sentences, for a printed result, on how the estimate came about. Those that a user must not miss
# have names, and are messages where nothing is printed.
moments_notes <- function(moments, estimate, gaps, nearly_collinear) {
  size <- length(moments$variables)
  ordinal <- length(estimate$ordinal)
  listed <- function(columns) quoted_names(unique(moments$variables[columns]))
  c(
    character(),
    if (isTRUE(gaps$left_out > 0)) left_out_note(gaps, moments$missing),
    if (isTRUE(gaps$values > 0)) missing_note(gaps, size, pairwise = ordinal > 0),
    unobserved = if (isTRUE(gaps$values > 0)) {
      unobserved_note(moments$variables, which(moments$pair_n == 0, arr.ind = TRUE))
    },
    if (moments$method == "polychoric" && ordinal < size) {
      sprintf("Ordinal variables: %d of %d; the rest are taken as normal.", ordinal, size)
    },
    if (length(estimate$two_level) > 0L) {
      paste0(
        "Each two-level column (", listed(estimate$two_level), ") is taken as a cut of a normal ",
        "variable. If it is a true group, such as a treatment, false edges can join its neighbours."
      )
    },
    if (length(estimate$long_tailed) > 0L) {
      paste0(
        "Rare or extreme values in ", listed(estimate$long_tailed),
        " lower the effective sample size of some pairs."
      )
    },
    collinear = if (length(nearly_collinear) > 0L) {
      paste(
        listed(nearly_collinear), "are nearly collinear, so their partial correlations can be near",
        "-1 or 1. If one is worked out from the others, leave it out."
      )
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

unobserved_note <- function(variables, cells) {
  cells <- cells[cells[, 1L] < cells[, 2L], , drop = FALSE]
  if (nrow(cells) > 0L) {
    pairs <- paste(variables[cells[, 1L]], "--", variables[cells[, 2L]])
    paste0(
      "No row has both ends of ", list_names(pairs), ", so the data cannot judge ",
      if (length(pairs) == 1L) "that edge" else "those edges",
      ". If such an edge is real, false ones can appear around it."
    )
  }
}

left_out_note <- function(gaps, missing) {
  sprintf(
    "%s of %s rows %s %s and left out.",
    format_count(gaps$left_out), format_count(gaps$left_out + length(gaps$kept)),
    if (gaps$left_out == 1) "was" else "were", if (missing == "em") "empty" else "incomplete"
  )
}

missing_note <- function(gaps, size, pairwise, use = NULL) {
  rows <- length(gaps$kept)
  sprintf(
    "%s %s missing (%s%%), in %s of %s rows; %s.",
    format_count(gaps$values), if (gaps$values == 1) "value is" else "values are",
    formatC(100 * gaps$values / rows / size, format = "fg", digits = 2, width = 1),
    format_count(gaps$rows), format_count(rows),
    use %||%
      if (pairwise) "each pair uses the rows that have both" else "EM uses every observed value"
  )
}
