# Tells the user when strong skew or one wild row drives Pearson's correlations.
#
# The core picks out suspects from the column summaries that the estimate needed anyway. Only then
# are a few columns correlated again, without the row or as normal scores, to see if it matters.

# A change in a correlation that is worth a message.
notable_change <- 0.05

inform_totals <- function(row) {
  inform_data(
    c(
      "!" = paste(
        "Row", row, "looks like a totals row: it is the sum of the others in most columns."
      ),
      i = paste0(
        "It is not an observation and can add false edges. Leave it out with `x[-", row, ", ]`."
      )
    ),
    class = c("totals_row", "wild_row")
  )
}

# write.csv() saves the row names under an empty header, which read.csv() and readr then fill in.
row_number_names <- c("X", "...1")

inform_row_numbers <- function(table) {
  first <- table_matrix(subset_table(table, columns = 1L))
  if (isTRUE(all(first == trunc(first))) && !is.unsorted(first, strictly = TRUE)) {
    inform_data(
      c(
        "!" = paste(
          "Column", quoted_names(table$names[1L]), "looks like the row numbers of a saved file."
        ),
        i = "It counts as a variable. Leave it out with `x[, -1]`."
      ),
      class = "row_numbers"
    )
  }
}

inform_distortion <- function(table, cor, suspects, row_numbers, control) {
  if (!is.null(suspects$totals_row)) {
    return(inform_totals(row_numbers[suspects$totals_row] %||% suspects$totals_row))
  }
  wild <- wild_row(table, cor, suspects, control)
  skewed <- skewed_columns(table, cor, suspects$skewed, wild$row, control)
  if (is.null(wild) && is.null(skewed)) {
    return(invisible())
  }
  inform_data(
    c(
      "!" = if (!is.null(wild)) {
        paste0(
          "Row ", row_numbers[wild$row] %||% wild$row, " is far from the rest in ",
          quoted_names(table$names[wild$columns]), ", and moves a Pearson correlation by ",
          round(wild$change, 2), ". Check that it is not a mistake."
        )
      },
      "!" = if (!is.null(skewed)) {
        paste0(
          quoted_names(table$names[skewed$columns]), " ", is_or_are(skewed$columns),
          " strongly skewed, which moves a Pearson correlation by ", round(skewed$change, 2), "."
        )
      },
      i = "That can add false edges. `cor = \"normal_scores\"` is much less affected."
    ),
    class = c(if (!is.null(wild)) "wild_row", if (!is.null(skewed)) "skewed_column")
  )
}

# The most that a correlation changes when it is estimated from `rows` by `method`. Of a wide table
# it looks at the first few `columns` and the two most correlated with each.
largest_change <- function(table, cor, columns, rows, method, control) {
  columns <- utils::head(columns, 3L)
  partners <- lapply(columns, function(j) utils::head(order(-abs(cor[, j])), 3L))
  columns <- utils::head(unique(c(columns, unlist(partners), seq_len(ncol(cor)))), 9L)
  again <- table_moments_cpp(subset_table(table, rows, columns), method, "em", control)
  if (is_failure(again)) 0 else max(abs(again$moments$cor - cor[columns, columns]))
}

wild_row <- function(table, cor, suspects, control) {
  found <- suspects$wild
  if (length(found) == 0L) {
    return(NULL)
  }
  values <- table_column(table, found[1])
  row <- match(suspects$farthest[found[1]], values)
  found <- found[which(table_matrix(subset_table(table, row, found)) == suspects$farthest[found])]
  # A long tail has other values nearly as far out.
  distances <- abs(values - stats::median(values, na.rm = TRUE))
  distances <- -sort.int(-distances, partial = 1:2)
  if (distances[1] < 2 * distances[2]) {
    return(NULL)
  }
  others <- seq_len(table$rows)[-row]
  change <- largest_change(table, cor, found, others, "pearson", control)
  if (change > notable_change) list(row = row, columns = sort(found), change = change)
}

skewed_columns <- function(table, cor, found, wild_row, control) {
  if (length(found) > 0L && !is.null(wild_row)) {
    # Skew that comes of the wild row alone is not worth a second mention.
    others <- seq_len(table$rows)[-wild_row]
    still <- skewed_columns_cpp(subset_table(table, others, found), length(table$names), control)
    found <- if (!is_failure(still)) found[still]
  }
  if (length(found) == 0L) {
    return(NULL)
  }
  rows <- seq_len(table$rows)
  change <- largest_change(table, cor, found, rows, "normal_scores", control)
  if (change > notable_change) list(columns = sort(found), change = change)
}
