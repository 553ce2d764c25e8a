# The one intake: a data frame or matrix as numbers that the core can read.
#
# Returns `names`, `rows`, `kinds` (see as_column()) and `values`, which is a double matrix or a
# list of double vectors. Plain doubles are not copied.
as_table <- function(data, categories = FALSE, arg = "data", call = parent.frame()) {
  if (isS4(data) && inherits(data, "Matrix")) {
    data <- as.matrix(data)
  }
  as_table_cpp(data, categories, arg, call)
}

# Whether a matrix with a class stores the numbers that it stands for.
stores_its_numbers <- function(matrix) is.numeric(matrix) && !inherits(matrix, "integer64")

# `value`, which was read from `data`, in a form that a result can keep. data.table changes columns
# in place, so that setorder() would otherwise shuffle some columns of a stored table.
unshared <- function(value, data) {
  if (inherits(data, "data.table")) rlang::duplicate(value) else value
}

# Some rows and columns, by position, of an as_table().
subset_table <- function(table, rows = seq_len(table$rows), columns = seq_along(table$names)) {
  values <- if (is.matrix(table$values)) {
    table$values[rows, columns, drop = FALSE]
  } else {
    rows_of(table$values[columns], rows)
  }
  list(
    names = table$names[columns], rows = length(rows), kinds = table$kinds[columns], values = values
  )
}

table_matrix <- function(table) {
  # Called as a function, `attributes<-` shares a long vector's values instead of copying them.
  `attributes<-`(
    unlist(table$values, use.names = FALSE), list(dim = c(table$rows, length(table$names)))
  )
}

table_column <- function(table, j) {
  if (is.matrix(table$values)) table$values[, j] else table$values[[j]]
}

matrix_vectors <- function(matrix, positions = seq_len(ncol(matrix))) {
  lapply(positions, function(j) matrix[, j])
}

# The rows of an as_table() that have every value.
complete_table <- function(table) {
  if (!anyNA(table$values, recursive = TRUE)) {
    return(table)
  }
  subset_table(table, which(count_missing_cpp(table)$rows == 0))
}

default_names <- function(count) sprintf("V%d", seq_len(count))

table_shape <- function(data, arg, call) {
  shape <- dim(data)
  if (length(shape) != 2L || !(is.array(data) || is.data.frame(data))) {
    abort_input(
      c(
        "{.arg {arg}} must be a data frame or a matrix, not of class {.cls {class(data)}}.",
        i = if (rlang::is_string(data)) "Read a file with {.fn read.csv} or readr first.",
        i = if (is.list(data)) "Convert a list of columns with {.fn as.data.frame}."
      ),
      class = "not_a_table", call = call
    )
  }
  if (any(shape == 0L)) {
    part <- if (shape[2L] == 0L) "columns" else "rows"
    abort_input(paste0("{.arg {arg}} has no ", part, "."), class = "empty_table", call = call)
  }
  shape
}

variable_names <- function(names, arg, call) {
  attributes(names) <- NULL
  if (!all(validEnc(names))) {
    abort_input(
      c(
        "The name of column {which(!validEnc(names))[1]} of {.arg {arg}} is not valid text.",
        i = "Name the file's encoding when you read it, as in {.code fileEncoding = \"CP932\"}."
      ),
      class = "bad_names", call = call
    )
  }
  if (anyNA(names) || !all(nzchar(names))) {
    abort_input(
      c(
        "Column {which(is.na(names) | !nzchar(names))[1]} of {.arg {arg}} has no name.",
        i = "Variables go by name: name the column, or leave it out."
      ),
      class = "bad_names", call = call
    )
  }
  if (anyDuplicated.default(names) > 0L) {
    abort_input(
      c(
        "{.arg {arg}} has more than one column named {.val {names[anyDuplicated(names)]}}.",
        i = "Variables go by name: give each column its own."
      ),
      class = "bad_names", call = call
    )
  }
  names
}

check_finite <- function(table, call) {
  cell <- first_infinite_cpp(table)
  if (length(cell) > 0L) {
    abort_input(
      c(
        "Column {.val {table$names[cell[2]]}} is infinite in row {cell[1]}.",
        i = "{.code log(0)} and division by zero do this. Correct it, or set it to {.val {NA}}."
      ),
      class = "infinite_value", call = call
    )
  }
}
