# Tells the user when strong skew or one wild row drives Pearson's correlations.
#
# The column summaries that the estimate needed anyway pick out suspects. Only then are a few
# columns correlated again, without the row or as normal scores, to see whether it matters.

# The chance that Gaussian data have a row that is taken for a suspect.
wild_row_chance <- 1e-4
# A column is a suspect if its skewness is this large, and this many standard errors from 0: a
# few more where there are many columns for chance to work on.
strong_skewness <- 1.25
skewness_errors <- function(columns) 4 + log(columns) / 2
# A change in a correlation that is worth a message.
notable_change <- 0.05

inform_totals <- function(row) {
  inform_data(
    c("!" = "Row {row} looks like a totals row: it is the sum of the others in most columns.",
      i = "It is not an observation and can add false edges. Leave it out with {.code x[-{row}, ]}."
    ),
    class = c("totals_row", "wild_row")
  )
}

# write.csv() saves the row names under an empty header, which read.csv() and readr then fill in.
inform_row_numbers <- function(table) {
  if (!table$names[1L] %in% c("X", "...1")) {
    return(invisible())
  }
  first <- table_matrix(subset_table(table, columns = 1L))
  if (isTRUE(all(first == trunc(first))) && !is.unsorted(first, strictly = TRUE)) {
    inform_data(
      c("!" = "Column {.val {table$names[1L]}} looks like the row numbers of a saved file.",
        i = "It counts as a variable. Leave it out with {.code x[, -1]}."),
      class = "row_numbers"
    )
  }
}

inform_distortion <- function(table, estimate, row_numbers, control) {
  wild <- wild_row(table, estimate, control)
  skewed <- skewed_columns(table, estimate, wild$row, control)
  if (is.null(wild) && is.null(skewed)) {
    return(invisible())
  }
  inform_data(
    c(
      "!" = if (!is.null(wild)) {
        "Row {row_numbers[wild$row] %||% wild$row} is far from the rest in
         {.val {table$names[wild$columns]}}, and moves a Pearson correlation by
         {round(wild$change, 2)}. Check that it is not a mistake."
      },
      "!" = if (!is.null(skewed)) {
        "{.val {table$names[skewed$columns]}} {?is/are} strongly skewed, which moves a Pearson
         correlation by {round(skewed$change, 2)}."
      },
      i = "That can add false edges. {.code cor = \"normal_scores\"} is much less affected."
    ),
    class = c(if (!is.null(wild)) "wild_row", if (!is.null(skewed)) "skewed_column")
  )
}

# The flagged columns, highest `score` first. A column of two values is left out: it can be
# lopsided, but no transformation changes it.
suspects <- function(flagged, score, table, estimate) {
  found <- which(flagged & table$kinds == "number" & !estimate$columns$two_valued)
  found[order(-score[found])]
}

# The most that a correlation changes when it is estimated from `rows` by `method`. Of a wide table
# it looks at the first few `columns` and the two most correlated with each.
largest_change <- function(table, cor, columns, rows, method, control) {
  columns <- utils::head(columns, 3L)
  partners <- lapply(columns, function(j) utils::head(order(-abs(cor[, j])), 3L))
  columns <- utils::head(unique(c(columns, unlist(partners), seq_len(ncol(cor)))), 9L)
  again <- estimate_moments_cpp(subset_table(table, rows, columns), method, NULL, control)
  if (is_failure(again)) 0 else max(abs(again$cor - cor[columns, columns]))
}

wild_row <- function(table, estimate, control) {
  columns <- estimate$columns
  count <- columns$count
  # The farthest value's share of the sum of squares has a beta distribution (Grubbs's test).
  share <- ((columns$farthest - columns$mean) / columns$sd)^2 * count / (count - 1)^2
  chance <- stats::pbeta(share, 0.5, abs(count - 2) / 2, lower.tail = FALSE) * sum(count)
  flagged <- chance < wild_row_chance
  found <- if (any(flagged)) suspects(flagged, share, table, estimate)
  if (length(found) == 0L) {
    return(NULL)
  }
  values <- table_matrix(subset_table(table, columns = found))
  row <- match(columns$farthest[found[1]], values[, 1L])
  found <- found[which(values[row, ] == columns$farthest[found])]
  # A long tail has other values nearly as far out.
  distances <- sort(abs(values[, 1L] - stats::median(values[, 1L], na.rm = TRUE)), TRUE)
  if (distances[1] < 2 * distances[2]) {
    return(NULL)
  }
  others <- seq_len(table$rows)[-row]
  change <- largest_change(table, estimate$cor, found, others, "pearson", control)
  if (change > notable_change) list(row = row, columns = sort(found), change = change)
}

is_skewed <- function(columns, among) {
  size <- abs(columns$skewness)
  size > strong_skewness & size / sqrt(6 / (columns$count + 6)) > skewness_errors(among)
}

skewed_columns <- function(table, estimate, wild_row, control) {
  flagged <- is_skewed(estimate$columns, length(table$names))
  found <- if (any(flagged)) suspects(flagged, abs(estimate$columns$skewness), table, estimate)
  if (length(found) > 0L && !is.null(wild_row)) {
    # Skew that comes of the wild row alone is not worth a second mention.
    others <- seq_len(table$rows)[-wild_row]
    rest <- summarize_columns_cpp(subset_table(table, others, found), control)
    found <- if (!is_failure(rest)) found[is_skewed(rest, length(table$names))]
  }
  if (length(found) == 0L) {
    return(NULL)
  }
  rows <- seq_len(table$rows)
  change <- largest_change(table, estimate$cor, found, rows, "normal_scores", control)
  if (change > notable_change) list(columns = sort(found), change = change)
}
