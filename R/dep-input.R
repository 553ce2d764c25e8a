# The arguments `x`, `y`, `given` and `data` as checked columns.
#
# Returns an as_table() of x, y and then the given columns, with two more lists: the `levels` of
# each column (see as_column()) and its `vectors` as they came. `named` tells whether the names are
# those of `data`. Rows with missing values are still there.
dependence_columns <- function(x, y, given = NULL, data = NULL, categories = TRUE,
                               call = caller_env()) {
  if (missing(x) || missing(y)) {
    abort_no_pair(call)
  }
  named <- !is.null(data)
  vectors <- if (named) data_vectors(x, y, given, data, call) else list(x = x, y = y)
  # Two plain vectors need no conversion, which would take longer than a small MIC.
  columns <- if (is.null(given) && is_plain_pair(vectors[[1L]], vectors[[2L]])) {
    list(
      names = names(vectors), rows = length(vectors[[1L]]), kinds = c("number", "number"),
      values = list(vectors[[1L]], vectors[[2L]]), levels = list(NULL, NULL), vectors = vectors,
      named = named
    )
  } else if (named) {
    convert_vectors(vectors, named, categories, call)
  } else {
    pair <- list(x = one_vector(x, "x", call), y = one_vector(y, "y", call))
    convert_vectors(c(pair, given_vectors(given, call)), named, categories, call)
  }
  check_finite(columns, call)
  columns
}

is_plain_pair <- function(x, y) {
  is.double(x) && is.double(y) && is.null(attributes(x)) && is.null(attributes(y)) &&
    length(x) == length(y)
}

convert_vectors <- function(vectors, named, categories, call) {
  kinds <- names <- names(vectors)
  rows <- lengths(vectors, use.names = FALSE)
  if (any(rows != rows[1L])) {
    check_lengths(vectors, call)
  }
  values <- levels <- vector("list", length(names))
  for (j in seq_along(names)) {
    column <- convert_column(vectors[[j]], names[j], TRUE, call)
    values[[j]] <- column$values
    kinds[j] <- column$kind
    levels[j] <- list(column$levels)
  }
  if (!categories && any(kinds == "category")) {
    abort_unordered(names[kinds == "category"][1L], call)
  }
  list(
    names = names, rows = length(values[[1L]]), kinds = kinds, values = values,
    levels = levels, vectors = vectors, named = named
  )
}

# The same columns with only the rows that all of them have.
complete_columns <- function(columns) {
  columns[c("rows", "values")] <- complete_table(columns)[c("rows", "values")]
  columns
}

# What to call the columns in output: their names in `data`, or else the code that was passed as
# `x`, `y` and `given`.
column_labels <- function(columns, x, y, given = NULL) {
  labels <- columns$names
  if (!columns$named) {
    code <- list(x, y, if (identical(labels[-(1:2)], "given")) given)
    for (j in which(vapply(code, is.language, NA))) {
      labels[j] <- code_label(code[[j]])
    }
  }
  labels
}

code_label <- function(code) {
  lines <- deparse(code, width.cutoff = 60L, nlines = 2L)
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

data_vectors <- function(x, y, given, data, call) {
  if (is.character(data) && is.data.frame(x)) {
    one_vector(x, "x", call)
  }
  if (!is.data.frame(data) && !is.matrix(data)) {
    table_shape(data, "data", call)
  }
  known <- (if (is.matrix(data)) colnames(data) else names(data)) %||% default_names(ncol(data))
  chosen <- withCallingHandlers(
    list(x = x, y = y, given = given),
    error = function(error) abort_unquoted(call, error)
  )
  positions <- c(
    one_position(chosen$x, known, "x", call), one_position(chosen$y, known, "y", call),
    if (length(given) > 0L) unique(match_names(given, known, "given", "column", call))
  )
  check_chosen_columns(positions, known, call)
  vectors <- if (is.matrix(data)) matrix_vectors(data, positions) else .subset(data, positions)
  names(vectors) <- known[positions]
  vectors
}

one_position <- function(name, known, arg, call) {
  if (length(name) != 1L || !(is.character(name) || is.factor(name))) {
    abort_argument(name, "one column name when `data` is given", arg, call)
  }
  match_names(name, known, arg, "column", call)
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

abort_no_pair <- function(call) {
  abort_input(
    c("Both {.arg x} and {.arg y} are needed.",
      i = "Pass two vectors, or two column names and {.arg data}.",
      i = "For every pair of a table, use {.fn dep_scan}."),
    class = "argument", call = call
  )
}

abort_unquoted <- function(call, parent) {
  abort_input(
    c("With {.arg data}, the variables must be column names in quotes.",
      i = "For example, {.code x = \"height\", y = \"weight\"}."),
    class = "argument", call = call, parent = parent
  )
}

abort_unordered <- function(name, call) {
  abort_input(
    c("{.val {name}} holds categories with no order, so no grid can be laid over it.",
      i = "Give the order with {.code ordered(x, levels = ...)}, or use {.fn mutual_info}."),
    class = "category_column", call = call
  )
}

# A matrix in one column has as many rows as the rest; convert_column() refuses it.
check_lengths <- function(vectors, call) {
  rows <- vapply(vectors, NROW, 0, USE.NAMES = FALSE)
  other <- which(rows != rows[1L])[1L]
  if (!is.na(other)) {
    abort_input(
      c("{.arg x} has {rows[1L]} value{?s}, but {.arg {names(vectors)[other]}} has {rows[other]}.",
        i = "Each variable needs one value for each row.",
        i = if (other > 2L) "To name columns in {.arg given}, pass the table as {.arg data}."),
      class = "length", call = call
    )
  }
}
