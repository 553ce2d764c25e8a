# One vector as numbers or codes.
#
# Returns `values` (NA where missing), `levels` (NULL unless the values are a factor's or text's
# codes) and `kind`: "number", "ordered" (a logical, or an ordered or two-level factor) or
# "category". Numbers are doubles and logicals stay logicals. Factors and text are coded 1 to k over
# the levels that occur. Categories are an error unless `categories`. Text that is `trusted` may
# hold numbers, or a new value in every row.
as_column <- function(x, name, categories = FALSE, call = parent.frame(), trusted = FALSE) {
  is_factor <- inherits(x, "factor")
  if (is.array(x) || is.object(x) && !is_factor) {
    x <- unwrap_column(x, name, call)
  }
  if (is_factor || is.character(x)) {
    text_column(x, name, categories, call, trusted)
  } else if (is.logical(x)) {
    new_column(`attributes<-`(x, NULL), "ordered")
  } else if (is.double(x) || is.integer(x)) {
    new_column(as.double(unclass(x)))
  } else {
    abort_column_type(x, name, call)
  }
}

new_column <- function(values, kind = "number", levels = NULL) {
  list(values = values, kind = kind, levels = levels)
}

# factor(cylinders) is meant; a factor of many prices was misread.
most_trusted_levels <- 10L

text_column <- function(x, name, categories, call, trusted) {
  is_factor <- !is.character(x)
  used <- if (is_factor) factor_levels(x) else text_levels(x)
  count <- length(used$levels)
  if (count == 0L) {
    return(new_column(as.double(used$codes)))
  }
  if (are_durations(used$levels)) {
    return(new_column(duration_seconds(used$levels, used$codes)))
  }
  if (is_factor && (count <= 2L || is.ordered(x))) {
    return(new_column(used$codes, "ordered", used$levels))
  }
  if (!trusted) {
    if (!is_factor || count > most_trusted_levels) {
      check_not_stored_as_text(used$levels, used$codes, is_factor, name, call)
    }
    if (2 * sum(used$counts == 1L) > sum(used$counts)) abort_labels(used$levels, name, call)
  }
  if (!categories) abort_category(used$levels, name, call)
  new_column(used$codes, "category", used$levels)
}

factor_levels <- function(x) used_levels(x, as.character(attr(x, "levels")))

# Leaves out the levels that are blank or unused. The codes are copied only if they change. The
# `counts` tell only which levels occur once.
used_levels <- function(codes, levels) {
  # A sample spares the pass over a long column, if it shows each level more than once.
  counts <- if (length(codes) > 1e5) {
    tabulate(.subset(codes, seq.int(1, length(codes), length.out = 2003L)), length(levels))
  }
  if (is.null(counts) || any(counts < 2L)) counts <- tabulate(codes, length(levels))
  # Only now: tabulate() would copy the codes that this shares with the factor.
  codes <- `attributes<-`(codes, NULL)
  used <- counts > 0L & !is_blank(levels)
  if (!all(used)) {
    codes <- match(seq_along(levels), which(used))[codes]
  }
  list(codes = codes, levels = levels[used], counts = counts[used])
}

# The levels are in the order of their bytes, so that the codes depend on neither the order of the
# rows nor the locale.
text_levels <- function(text) {
  found <- number_strings_cpp(text)
  distinct <- text[found$first]
  levels <- unique.default(distinct)
  levels <- levels[order(as_utf8(levels), method = "radix")]
  used_levels(match(distinct, levels)[found$numbers], levels)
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
  if (is.array(x) && length(unclass(x)) != nrow(x)) {
    is_survival <- inherits(x, "Surv")
    abort_input(
      c(
        "Column {.val {name}} is a matrix of {ncol(x)} columns.",
        i = if (is_survival) "It holds survival times, which need a survival model. Leave it out.",
        i = if (!is_survival) "Make each of them a column of its own."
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
