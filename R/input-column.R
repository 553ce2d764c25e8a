# One vector as doubles.
#
# Returns `values` (NA where missing), `levels` (NULL unless the values are codes) and `kind`:
# "number", "ordered" (a logical, or an ordered or two-level factor) or "category". Factors and
# text are coded 1 to k over the levels that occur. Categories are an error unless `categories`.
as_column <- function(x, name, categories = FALSE, call = parent.frame()) {
  column <- convert_column_cpp(x, name, categories, call)
  values <- column$values <- as.double(column$values)
  check_finite(
    list(names = name, rows = length(values), kinds = column$kind, values = list(values)), call
  )
  column
}

abort_column_type <- function(x, name, call) {
  abort_input(
    c(
      "Column {.val {name}} is of type {.cls {typeof(x)}}, not numbers, text or a factor.",
      i = "Convert it to one number for each row, or leave it out."
    ),
    class = "column_type", call = call
  )
}

# Undoes the classes whose stored values are not the numbers they stand for.
unwrap_column <- function(x, name, call) {
  if (is.array(x) && length(x) != nrow(x)) {
    abort_input(
      c(
        "Column {.val {name}} is a matrix of {ncol(x)} columns.",
        i = "Make each of them a column of its own."
      ),
      class = "column_type", call = call
    )
  }
  if (inherits(x, "integer64")) {
    integer64_values_cpp(x)
  } else if (inherits(x, "haven_labelled")) {
    labelled_values(x)
  } else if (inherits(x, "POSIXlt")) {
    as.POSIXct(x)
  } else {
    x
  }
}

# SPSS files declare codes, such as 99, that stand for a missing answer.
labelled_values <- function(x) {
  values <- as.vector(unclass(x))
  range <- attr(x, "na_range")
  declared <- values %in% attr(x, "na_values")
  if (!is.null(range)) {
    declared <- declared | (values >= range[1] & values <= range[2])
  }
  replace(values, which(declared), NA)
}
