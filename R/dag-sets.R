#' The sets that separate two nodes
#'
#' Lists the minimal sets that d-separate `x` from `y`: those from which no node can be left out. No
#' set contains a latent node. Selected nodes are always given, and are not listed.
#'
#' There can be exponentially many sets, but the time depends only on how many are listed.
#'
#' @inheritParams dag_explain
#' @param max_sets The most sets to list. If there are more, the smallest may not be among those
#'   listed.
#' @returns A list of character vectors, smallest first, with the attribute `complete`: whether
#'   these are all. A list with one empty vector means that the empty set works, and an empty list
#'   that nothing does.
#' @references
#' van der Zander, B., Liskiewicz, M. and Textor, J. (2019). Separators and adjustment sets in
#' causal graphs: complete criteria and an algorithmic framework. *Artificial Intelligence*, 270,
#' 1-40.
#' @examples
#' dag <- as_dag("A -> {B E}; B -> {C D}; D -> {C F}; E -> {D F}")
#' dag_separators(dag, "C", "F")
#' dag_separators(dag, "A", "B")
#' @export
dag_separators <- function(dag, x = NULL, y = NULL, max_sets = 100) {
  dag <- unclass(read_dag(dag))
  question <- as_question(dag, x, y)
  found <- dag_value(separators_cpp(dag, question, check_list_length(max_sets), run_control()))
  new_sets(found, dag, question, "separators")
}

# `kind` says what the sets are for. Printing makes its sentences from that and the attributes.
new_sets <- function(found, dag, question, kind, ...) {
  nodes <- dag$nodes
  selected <- dag$selected
  sets <- found$sets
  if (length(selected) > 0L) sets <- lapply(sets, setdiff, selected)
  sets <- lapply(sets, function(set) nodes[set])
  about <- list(
    kind = kind, x = nodes[question$x], y = nodes[question$y], selected = nodes[selected], ...
  )
  attributes(sets) <- list(
    complete = found$complete, about = about, format = result_format,
    class = c("condep_sets", "condep_result", "list")
  )
  sets
}

#' @export
as.data.frame.condep_sets <- function(x, ...) {
  list2DF(list(set = seq_along(x), nodes = x[seq_along(x)]))
}

#' @export
report_blocks.condep_sets <- function(x, ...) {
  about <- attr(x, "about")
  words <- if (about$kind == "separators") separator_words(about) else adjustment_words(about)
  complete <- attr(x, "complete")
  list(
    block_title(words$title),
    if (length(x) == 0L) {
      if (complete) block_text(words$none)
    } else if (identical(lengths(x), 0L)) {
      block_text(words$empty)
    } else {
      block_table(as.data.frame(x))
    },
    block_text(c(
      if (!complete) cut_note(length(x), "set", "max_sets"),
      words$note, selected_note(about$selected)
    ))
  )
}

separator_words <- function(about) {
  pair <- paste(list_names(about$x), "from", list_names(about$y))
  list(
    title = paste("Minimal sets that separate", pair),
    none = paste0("None: no set of measured nodes separates ", pair, "."),
    empty = "The empty set: they are separated as they are."
  )
}

cut_note <- function(count, noun, arg) {
  paste0(
    "These are not all: the list stops at ", count_of(count, noun), ".",
    if (count < limits$listed$most) paste0(" Raise `", arg, "` for more.")
  )
}
