# The one intake: a data frame or matrix as numbers and codes that the core can read.
#
# Returns `names`, `rows`, and for each column its `kinds`, `levels` and `values` (see as_column()).
# `values` is a list of vectors, or the matrix of doubles that came in. Plain doubles are not
# copied, so a result that keeps them must duplicate them.
as_table <- function(data, categories = FALSE, arg = "data", call = parent.frame()) {
  if (isS4(data) && inherits(data, "Matrix")) {
    data <- as.matrix(data)
  }
  rows <- table_shape(data, arg, call)[1L]
  names <- variable_names(column_names(data), arg, call)
  if (is.data.frame(data)) {
    check_fields_were_split(data, arg, call)
    read_columns(.subset(data), names, categories, call)
  } else if (is.numeric(data) && !inherits(data, "integer64")) {
    if (!is.double(data)) storage.mode(data) <- "double"
    checked_table(data, names, rows, call = call)
  } else {
    vectors <- matrix_vectors(data)
    check_fields_were_split(vectors, arg, call)
    read_columns(vectors, names, categories, call)
  }
}

# The same for a list of vectors of one length.
read_columns <- function(vectors, names, categories, call) {
  attributes(vectors) <- NULL
  kinds <- rep.int("number", length(names))
  levels <- vector("list", length(names))
  for (j in seq_along(vectors)) {
    if (!is.double(vectors[[j]]) || !is.null(attributes(vectors[[j]]))) {
      column <- as_column(vectors[[j]], names[j], categories, call)
      vectors[[j]] <- column$values
      kinds[j] <- column$kind
      levels[j] <- list(column$levels)
    }
  }
  checked_table(vectors, names, length(vectors[[1L]]), kinds, levels, call)
}

checked_table <- function(values, names, rows, kinds = rep.int("number", length(names)),
                          levels = vector("list", length(names)), call) {
  table <- list(names = names, rows = rows, kinds = kinds, levels = levels, values = values)
  found <- inspect_table_cpp(table, run_control(1L, call))
  cell <- found$infinite
  if (length(cell) > 0L) abort_infinite(names[cell[2L]], cell[1L], call)
  if (found$copies > 0) warn_joined_rows(found$copies, rows)
  table
}

column_names <- function(data) {
  names <- if (is.data.frame(data)) attr(data, "names") else colnames(data)
  names %||% default_names(ncol(data))
}

# Some rows and columns, by position, of an as_table().
subset_table <- function(table, rows = seq_len(table$rows), columns = seq_along(table$names)) {
  values <- if (is.matrix(table$values)) {
    table$values[rows, columns, drop = FALSE]
  } else {
    rows_of(table$values[columns], rows)
  }
  list(
    names = table$names[columns], rows = length(rows), kinds = table$kinds[columns],
    levels = table$levels[columns], values = values
  )
}

table_matrix <- function(table) {
  # Called as a function, `attributes<-` shares a long vector's values instead of copying them.
  values <- `attributes<-`(unlist(table$values, use.names = FALSE), NULL)
  `attributes<-`(as.double(values), list(dim = c(table$rows, length(table$names))))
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
  shape <- if (is.data.frame(data)) c(.row_names_info(data, 2L), length(data)) else dim(data)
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
  # A copy, since data.table::setnames() changes the names of any data frame in place.
  names <- c(as.character(names), character())
  if (!all(validEnc(names))) {
    abort_input(
      c(
        "The name of column {which(!validEnc(names))[1]} of {.arg {arg}} is not valid text.",
        i = "Name the file's encoding when you read it, as in {.code fileEncoding = \"CP932\"}."
      ),
      class = "bad_names", call = call
    )
  }
  if (any(is_blank(names))) {
    abort_input(
      c(
        "Column {which(is_blank(names))[1]} of {.arg {arg}} has no name.",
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

abort_infinite <- function(name, row, call) {
  abort_input(
    c(
      "Column {.val {name}} is infinite in row {row}.",
      i = "{.code log(0)} and division by zero do this. Correct it, or set it to {.val {NA}}."
    ),
    class = "infinite_value", call = call
  )
}

warn_joined_rows <- function(copies, rows) {
  warn_data(
    c(
      "{format_count(copies)} of the {format_count(rows)} rows repeat another row exactly, as a join
       or a resample makes them.",
      i = "Each counts as an observation, which makes relations look surer than they are.",
      i = "If they are copies, remove them with {.fn unique}."
    ),
    class = "joined_rows"
  )
}
