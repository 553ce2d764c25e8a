# The arguments `x`, `y`, `given` and `data` as checked columns.
#
# Returns an as_table() of x, y and then the given columns, with their `vectors` as they came.
# `named` tells whether the names are those of `data`. Rows with missing values are still there.
dependence_columns <- function(x, y, given = NULL, data = NULL, categories = TRUE,
                               call = parent.frame(), honours = NULL) {
  if (missing(x) || missing(y)) {
    abort_no_pair(call)
  }
  source <- if (is.null(data)) {
    passed_vectors(x, y, given, call)
  } else {
    withCallingHandlers(list(x, y, given), error = function(e) abort_unquoted(e, data, call))
    named_vectors(x, y, given, data, call)
  }
  vectors <- source$vectors
  columns <- read_columns(vectors, names(vectors), TRUE, call, source$roles)
  if (!is.null(source$roles)) {
    check_honoured(source$roles, honours, call)
    if (!is.null(source$rows)) columns <- subset_table(columns, source$rows)
    columns$roles <- source$roles
  }
  if (!categories && any(columns$kinds == "category")) abort_unordered(columns, call)
  c(inspected_table(columns, call, source$rows), list(named = !is.null(data), vectors = vectors))
}

# These two give the `vectors`, with the `roles` and `rows` of as_source().
passed_vectors <- function(x, y, given, call) {
  # In this order, so that a table in the place of x is named as the mistake.
  if (!is.numeric(x) || is.array(x)) x <- one_vector(x, "x", call)
  if (!is.numeric(y) || is.array(y)) y <- one_vector(y, "y", call)
  vectors <- list(x = x, y = y)
  if (length(given) > 0L) vectors <- c(vectors, given_vectors(given, call))
  if (length(vectors) > 2L || length(x) != length(y)) check_lengths(vectors, call)
  is_series <- is.object(x) && inherits(x, c("ts", "zoo")) && inherits(y, c("ts", "zoo"))
  c(list(vectors = vectors), if (is_series) paired_series(x, y, call))
}

paired_series <- function(x, y, call) {
  times <- function(series) list(c(unclass(attr(series, "index"))), stats::tsp(series))
  if (!isTRUE(all.equal(times(x), times(y)))) {
    abort_input(
      c("{.arg x} and {.arg y} are series of different times.",
        i = "Match their times first, as {.fn ts.intersect} and {.fn merge} do."),
      class = "length", call = call
    )
  }
  as_source(x, call)[c("roles", "rows")]
}

named_vectors <- function(x, y, given, data, call) {
  source <- unclass(as_source(data, call))
  data <- source$data
  if (!is.data.frame(data) && !is.matrix(data)) abort_not_data(x, data, call)
  known <- column_names(data)
  positions <- chosen_columns(x, y, given, known, call)
  vectors <- column_vectors(data, positions)
  if (is.null(source$roles) && length(vectors[[1L]]) <= length(known)) check_not_moments(data, call)
  names(vectors) <- known[positions]
  source$vectors <- vectors
  source
}

chosen_columns <- function(x, y, given, known, call) {
  # People call this in loops, and one look settles it if each name has a column of its own.
  are_names <- is.character(x) && is.character(y) && !is.object(given)
  if (are_names && length(x) == 1L && length(y) == 1L) {
    names <- c(x, y, given)
    found <- match(known, names, 0L)
    positions <- match(seq_along(names), found)
    if (!anyNA(positions) && sum(found > 0L) == length(names)) {
      return(positions)
    }
  }
  positions <- c(
    column_positions(x, known, "x", call), column_positions(y, known, "y", call),
    if (length(given) > 0L) unique.default(match_names(given, known, "given", "column", call))
  )
  check_chosen_columns(positions, known, call)
  positions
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
  if (length(dim(x)) > 1L && !inherits(x, "Surv")) {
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
  if (!is.matrix(given) && !is.list(given) || inherits(given, c("POSIXlt", "Surv"))) {
    return(list(given = one_vector(given, "given", call)))
  }
  names <- if (is.matrix(given)) colnames(given) else names(given)
  vectors <- if (is.matrix(given)) matrix_vectors(given) else .subset(given)
  names(vectors) <- if (is.null(names) || any(is_blank(names))) {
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
  if (length(names) != 1L || !(is.character(names) || is.factor(names))) {
    abort_argument(names, "one column name when `data` is given", arg, call)
  }
  match_names(names, known, arg, "column", call)
}

check_chosen_columns <- function(positions, known, call) {
  names <- known[positions]
  if (sum(known %in% names) > length(unique(positions))) {
    variable_names(known, "data", call, known %in% names)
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
