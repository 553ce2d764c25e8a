# Argument checkers. Each returns a plain value, whatever class or dimensions it came with.

# Not imported, since loading rlang would take longer than loading condep and Rcpp.
`%||%` <- function(x, y) if (is.null(x)) y else x

abort_argument <- function(x, expected, arg, call) {
  abort_input(
    "{.arg {arg}} must be {expected}, not {describe_value(x)}.",
    class = "argument", call = call
  )
}

describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.atomic(x) && length(x) == 1 && !is.object(x)) {
    if (is.character(x)) encodeString(x, quote = "\"") else format(x)
  } else if (is.atomic(x) && !is.object(x) && is.null(dim(x))) {
    paste("a", mode(x), "vector of length", length(x))
  } else {
    paste0("an object of class <", class(x)[1], ">")
  }
}

describe_range <- function(min, max, open) {
  bounds <- c(
    if (min > -Inf) paste(if (open) "above" else "at least", format(min, big.mark = ",")),
    if (max < Inf) paste(if (open) "below" else "at most", format(max, big.mark = ","))
  )
  if (length(bounds) > 0) paste0(" that is ", paste(bounds, collapse = " and "))
}

# One finite number as a bare double, or else NULL.
as_number <- function(x) {
  if (is.numeric(x) && length(x) == 1L) {
    value <- if (is.object(x) && inherits(x, "integer64")) integer64_values_cpp(x) else as.double(x)
    if (is.finite(value)) value
  }
}

is_number <- function(x) !is.null(as_number(x))

# `open` leaves out the bounds themselves.
check_number <- function(x, min = -Inf, max = Inf, open = FALSE,
                         arg = rlang::caller_arg(x), call = parent.frame()) {
  value <- as_number(x)
  if (!is.null(value) && (if (open) value > min && value < max else value >= min && value <= max)) {
    return(value)
  }
  abort_argument(x, paste0("one number", describe_range(min, max, open)), arg, call)
}

check_count <- function(x, min = 1, max = Inf, arg = rlang::caller_arg(x), call = parent.frame()) {
  value <- as_number(x)
  if (!is.null(value)) {
    if (value > .Machine$integer.max) {
      max <- base::min(max, .Machine$integer.max)
    }
    if (value >= min && value <= max && value == trunc(value)) {
      return(as.integer(value))
    }
  }
  abort_argument(x, paste0("one whole number", describe_range(min, max, FALSE)), arg, call)
}

check_flag <- function(x, arg = rlang::caller_arg(x), call = parent.frame()) {
  if (is.logical(x) && length(x) == 1 && !is.na(x)) {
    return(x[[1L]])
  }
  abort_argument(x, "TRUE or FALSE", arg, call)
}

check_string <- function(x, arg = rlang::caller_arg(x), call = parent.frame()) {
  if (is.character(x) && length(x) == 1 && !is.na(x)) {
    return(x[[1L]])
  }
  abort_argument(x, "one string", arg, call)
}

# An argument left at its default, the whole of `choices`, is the first choice.
check_choice <- function(x, choices, arg = rlang::caller_arg(x), call = parent.frame()) {
  if (is.character(x) && !anyNA(x)) {
    if (if (length(x) == 1L) any(x == choices) else identical(x, choices)) {
      return(x[[1L]])
    }
  }
  abort_argument(x, paste("one of", toString(encodeString(choices, quote = "\""))), arg, call)
}

# For a method that takes `...` only because its generic does.
check_dots_empty <- function(..., .call = parent.frame()) {
  if (...length() == 0) {
    return(invisible())
  }
  unused <- setdiff(...names(), "")
  abort_input(
    if (length(unused) > 0) "Unknown argument{?s} {.arg {unused}}." else "Too many arguments.",
    class = "argument", call = .call
  )
}
