# The positions of the names `x` among `known`. `noun` is what a name stands for.
match_names <- function(x, known, arg = rlang::caller_arg(x), noun = "variable",
                        call = parent.frame()) {
  if (!is.character(x) && !is.factor(x) && !is.null(x)) {
    abort_argument(x, paste(noun, "names"), arg, call)
  }
  positions <- match(x, known)
  # In the C locale, match() tells a name that is marked as UTF-8 from the same bytes unmarked.
  if (anyNA(positions)) positions <- match(as_utf8(as.character(x)), as_utf8(known))
  if (anyNA(positions)) {
    abort_unknown_name(as.character(x[is.na(positions)][1]), known, arg, noun, call)
  }
  positions
}

abort_unknown_name <- function(name, known, arg, noun = "variable", call = parent.frame()) {
  abort_input(
    c("{.arg {arg}} names an unknown {noun}, {.val {name}}.",
      i = if (!is.na(name) && length(known) > 0) "Did you mean {.val {nearest_name(name, known)}}?"
    ),
    class = "unknown_name", call = call
  )
}

nearest_name <- function(name, known) {
  # Edit distance is quadratic in the length, and a name's start is enough to tell it.
  start <- function(text) substr(as_valid_utf8(text), 1, 60)
  distances <- utils::adist(start(name), start(known), ignore.case = TRUE)
  nearest <- utils::head(known[distances == min(distances)], 100)
  # Two swapped letters count as two edits, so the letters in common break a tie.
  characters <- strsplit(start(c(name, nearest)), "")
  nearest[which.max(vapply(characters[-1], function(x) sum(x %in% characters[[1]]), 0))]
}
