# A table block as cells of text, for both renderers.

max_shown_columns <- 30L
max_shown_members <- 50L

# Gives `header`, `cells` (a list of character columns), `right` (which columns are numbers),
# `cut` and `note` (whether and what was left out). Row names that are text become the first column.
table_cells <- function(block, style) {
  table <- block$table
  everything <- identical(style$max_rows, Inf)
  size <- dim(table)
  rows <- seq_len(min(size[1L], style$max_rows %||% block$max_rows))
  shown <- seq_len(if (everything) size[2L] else min(size[2L], max_shown_columns))
  header <- colnames(table)[shown] %||% as.character(shown)

  if (is.matrix(table)) {
    text <- format_column(as.vector(table[rows, shown]), style$digits)
    cells <- lapply(shown, function(j) text[(j - 1L) * length(rows) + rows])
    right <- rep(is.numeric(table), length(shown))
    row_names <- rownames(table)
  } else {
    columns <- lapply(unname(.subset(table, shown)), first_rows, rows)
    is_p <- grepl("(^|[_.])p[_.](value|adjusted|bartlett)", header, useBytes = TRUE)
    is_bound <- startsWith(header, "conf_") | startsWith(header, "conf.")
    cells <- lapply(shown, function(j) {
      format_column(columns[[j]], style$digits, everything, is_p[j], isTRUE(is_bound[j]))
    })
    right <- vapply(columns, is.numeric, NA)
    row_names <- .row_names_info(table, 0L)
  }

  labelled <- is.character(row_names)
  list(
    header = visible_text(c(if (labelled) "", header)),
    cells = c(if (labelled) list(visible_text(row_names[rows])), cells),
    right = c(if (labelled) FALSE, right),
    cut = length(rows) < size[1L] || length(shown) < size[2L],
    note = omission_note(size, c(length(rows), length(shown)))
  )
}

# A column that is itself a matrix or data frame, as aggregate() makes, becomes a list of its rows.
first_rows <- function(column, rows) {
  if (length(dim(column)) == 2L) lapply(rows, function(i) unlist(column[i, ])) else column[rows]
}

# `is_bound` marks the end of an interval, which is no count even where it is whole.
format_column <- function(values, digits, everything = FALSE, is_p = FALSE, is_bound = FALSE) {
  if (is.list(values) && !inherits(values, "POSIXlt")) {
    return(vapply(values, format_members, "", digits, everything, USE.NAMES = FALSE))
  }
  if (inherits(values, "difftime")) {
    return(format(values))
  }
  if (!is.numeric(values) || (is.object(values) && !inherits(values, "AsIs"))) {
    return(visible_text(values))
  }
  if (is_p) {
    return(format_p_value(values, digits))
  }
  whole <- all(!is.finite(values) | (values == round(values) & abs(values) < 1e15))
  if (whole && !is_bound) sprintf("%.0f", values + 0) else format_number(values, digits)
}

format_members <- function(members, digits, everything) {
  count <- length(members)
  if (count == 0L) {
    return("(none)")
  }
  if (!is.atomic(members)) {
    return(paste0("<", class(members)[1L], ">"))
  }
  shown <- if (everything) count else min(count, max_shown_members)
  text <- paste(format_column(members[seq_len(shown)], digits), collapse = ", ")
  if (shown < count) paste(text, "and", format_count(count - shown), "more") else text
}

omission_note <- function(size, shown) {
  if (size[1L] == 0L) {
    return("No rows.")
  }
  if (size[2L] == 0L) {
    return("No columns.")
  }
  cut <- shown < size
  if (any(cut)) {
    parts <- paste(format_count(shown), "of", format_count(size), c("rows", "columns"))
    paste0("Showing ", paste(parts[cut], collapse = " and "), ".")
  }
}
