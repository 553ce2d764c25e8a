# The arguments `x`, `y`, `given` and `data` as checked columns.
#
# Returns an as_table() of x, y and then the given columns, with two more lists: the `levels` of
# each column (see as_column()) and its `vectors` as they came. `named` tells whether the names are
# those of `data`. Rows with missing values are still there. Doubles without a class are not copied,
# and keep any names. src/bind_pair.cpp puts the table together, and calls the functions below for
# whatever is not a plain number or a known name.
dependence_columns <- function(x, y, given = NULL, data = NULL, categories = TRUE,
                               call = parent.frame()) {
  if (missing(x) || missing(y)) {
    abort_no_pair(call)
  }
  if (!is.null(data)) {
    withCallingHandlers(list(x, y, given), error = function(e) abort_unquoted(e, data, call))
  }
  dependence_columns_cpp(x, y, given, data, categories, call)
}

# The same columns with only the rows that all of them have.
complete_columns <- function(columns) {
  if (!anyNA(columns$values, TRUE)) {
    return(columns)
  }
  complete <- complete_table(columns)
  columns$rows <- complete$rows
  columns$values <- complete$values
  columns
}

# What to call the columns in output: their names in `data`, or else the code that was passed as
# `x`, `y` and `given`.
column_labels <- function(columns, x, y, given = NULL) {
  labels <- columns$names
  if (!columns$named) {
    if (is.language(x)) labels[1L] <- code_label(x)
    if (is.language(y)) labels[2L] <- code_label(y)
    if (is.language(given) && length(labels) == 3L && labels[3L] == "given") {
      labels[3L] <- code_label(given)
    }
  }
  labels
}

code_label <- function(code) {
  if (is.symbol(code)) {
    return(as.character(code))
  }
  lines <- deparse(code, width.cutoff = 60L, backtick = TRUE, nlines = 2L)
  if (length(lines) > 1L) paste0(lines[1L], "...") else lines
}

one_vector <- function(x, arg, call) {
  if (length(dim(x)) == 2L && ncol(x) == 1L) {
    return(if (is.data.frame(x)) x[[1L]] else x)
  }
  if (length(dim(x)) > 1L) {
    abort_input(
      c("{.arg {arg}} must be one variable, not a table of {ncol(x)} columns.",
        i = "Pass a table as {.arg data} and name two columns, or {.fn dep_scan} every pair."),
      class = "argument", call = call
    )
  }
  if (is.null(x) || is.language(x) || is.function(x)) {
    abort_argument(x, "a vector, or with `data` a column name", arg, call)
  }
  if (is.character(x) && length(x) == 1L) {
    abort_input(
      c("{.arg {arg}} is the single string {.val {x}}.",
        i = "If that names a column, pass the table as {.arg data}."),
      class = "argument", call = call
    )
  }
  x
}

given_vectors <- function(given, call) {
  if (length(given) == 0L) {
    return(NULL)
  }
  if (!is.matrix(given) && (!is.list(given) || inherits(given, "POSIXlt"))) {
    return(list(given = one_vector(given, "given", call)))
  }
  names <- if (is.matrix(given)) colnames(given) else names(given)
  vectors <- if (is.matrix(given)) matrix_vectors(given) else .subset(given)
  names(vectors) <- if (is.null(names) || !all(nzchar(names))) {
    paste0("given", seq_along(vectors))
  } else {
    names
  }
  vectors
}

# For `data` that is no table. It is text when the arguments came in the order data, x, y.
abort_not_data <- function(x, data, call) {
  if (is.character(data) && is.data.frame(x)) one_vector(x, "x", call)
  table_shape(data, "data", call)
}

column_positions <- function(names, known, arg, call) {
  if (arg != "given" && (length(names) != 1L || !(is.character(names) || is.factor(names)))) {
    abort_argument(names, "one column name when `data` is given", arg, call)
  }
  match_names(names, known, arg, "column", call)
}

check_chosen_columns <- function(positions, known, call) {
  names <- known[positions]
  if (sum(known %in% names) > length(unique(positions))) {
    variable_names(known[known %in% names], "data", call)
  }
  both <- names[-(1:2)][positions[-(1:2)] %in% positions[1:2]]
  if (length(both) > 0L) {
    abort_input(
      c("{.arg given} includes {.val {both}}, which {?is/are} being measured.",
        i = "Condition only on other columns."),
      class = "overlap", call = call
    )
  }
}

abort_no_pair <- function(call = parent.frame()) {
  abort_input(
    c("Both {.arg x} and {.arg y} are needed.",
      i = "Pass two vectors, or two column names and {.arg data}.",
      i = "For every pair of a table, use {.fn dep_scan}."),
    class = "argument", call = call
  )
}

abort_unquoted <- function(parent, data, call) {
  if (!is.data.frame(data) && !is.matrix(data)) abort_not_data(NULL, data, call)
  abort_input(
    c("With {.arg data}, the variables must be column names in quotes.",
      i = "For example, {.code x = \"height\", y = \"weight\"}."),
    class = "argument", call = call, parent = parent
  )
}

abort_unordered <- function(columns, call) {
  abort_input(
    c(paste("{.val {columns$names[columns$kinds == 'category'][1L]}} holds categories with no",
            "order, so no grid can be laid over it."),
      i = "Give the order with {.code ordered(x, levels = ...)}, or use {.fn mutual_info}."),
    class = "category_column", call = call
  )
}

# A matrix in one column has as many rows as the rest; as_column() refuses it.
check_lengths <- function(vectors, names, call) {
  rows <- vapply(vectors, NROW, 0, USE.NAMES = FALSE)
  other <- which(rows != rows[1L])[1L]
  if (!is.na(other)) {
    abort_input(
      c("{.arg x} has {rows[1L]} value{?s}, but {.arg {names[other]}} has {rows[other]}.",
        i = "Each variable needs one value for each row.",
        i = if (other > 2L) "To name columns in {.arg given}, pass the table as {.arg data}."),
      class = "length", call = call
    )
  }
}
