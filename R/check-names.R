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
    abort_unknown_name(as.character(x[is.na(positions)]), known, arg, noun, call)
  }
  positions
}

abort_unknown_name <- function(names, known, arg, noun = "variable", call = parent.frame()) {
  names <- unique(names)
  nearest <- unlist(lapply(utils::head(names[!is.na(names)], 5L), nearest_name, known))
  abort_input(
    c(
      if (length(names) == 1L) {
        "{.arg {arg}} names an unknown {noun}, {.val {names}}."
      } else {
        "{.arg {arg}} names {length(names)} unknown {noun}s: {.val {names}}."
      },
      i = if (length(nearest) > 0L) "Did you mean {.val {unique(nearest)}}?"
    ),
    class = "unknown_name", call = call
  )
}

# Empty only if nothing is `known`.
nearest_name <- function(name, known) {
  # Edit distance is quadratic in the length, and a name's start is enough to tell it.
  start <- function(text) tolower(substr(as_valid_utf8(text), 1, 60))
  name <- start(name)
  starts <- start(known)
  shorter <- pmin(nchar(name), nchar(starts))
  edits <- drop(utils::adist(name, starts))
  # One name is part of the other if it takes only insertions to get there, and those count little.
  is_part <- shorter >= 3L & edits == abs(nchar(name) - nchar(starts))
  is_part[is_part] <- vapply(starts[is_part], function(other) {
    grepl(name, other, fixed = TRUE) || grepl(other, name, fixed = TRUE)
  }, NA)
  share <- edits / pmax(nchar(name), nchar(starts)) / ifelse(is_part, 3, 1)
  nearest <- utils::head(which(share == min(share, Inf)), 100)
  # Two swapped letters count as two edits, so the letters in common break a tie.
  characters <- strsplit(c(name, starts[nearest]), "")
  known[nearest[which.max(vapply(characters[-1], function(x) sum(x %in% characters[[1]]), 0))]]
}
