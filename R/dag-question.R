# From the names in a question to positions in a DAG.

# NA for a name that is no node's. match() reads every node's name, which in a large DAG takes as
# long as the question, so the binding's own table is tried first.
match_nodes <- function(dag, names) {
  positions <- known_nodes_cpp(dag, names) %||% match(names, dag$nodes)
  # In the C locale, match() tells a name that is marked as UTF-8 from the same bytes unmarked.
  if (anyNA(positions)) match(as_utf8(names), dag$nodes) else positions
}

# A list of strings is how dagitty takes a set.
is_name_vector <- function(x) {
  is.null(x) || is.character(x) || is.factor(x) || is.numeric(x) ||
    (is.list(x) && all(vapply(x, rlang::is_string, NA)))
}

checked_names <- function(names, arg, call) {
  if (!is_name_vector(names)) abort_argument(names, "node names", arg, call)
  as_node_names(names)
}

# The distinct nodes that `names` names.
find_nodes <- function(dag, names, arg = rlang::caller_arg(names), call = parent.frame()) {
  text <- if (is.character(names)) names else checked_names(names, arg, call)
  positions <- match_nodes(dag, text)
  if (anyNA(positions)) {
    abort_unknown_name(text[is.na(positions)], dag$nodes, arg, "node", call)
  }
  if (length(positions) > 1L) unique(positions) else positions
}

# The positions `x`, `y` and `given`, which includes the selected nodes. `args` names the three.
as_question <- function(dag, x, y, given = NULL, args = c("x", "y", "given"),
                        call = parent.frame()) {
  question <- list(
    x = end_nodes(dag, x, "exposure", args[1], call),
    y = end_nodes(dag, y, "outcome", args[2], call),
    given = find_nodes(dag, given, args[3], call)
  )
  check_question(question, dag$nodes, args, call)
  if (length(dag$selected) > 0L) {
    asked <- intersect(c(question$x, question$y), dag$selected)
    if (length(asked) > 0L) {
      abort_input(
        "{.val {dag$nodes[asked[1]]}} is marked as selected, so it is always given and cannot be in
         {.arg {if (asked[1] %in% question$x) args[1] else args[2]}}.",
        class = "overlap", call = call
      )
    }
    question$given <- union(question$given, dag$selected)
  }
  question
}

end_nodes <- function(dag, names, role, arg, call) {
  if (!is.null(names)) {
    return(find_nodes(dag, names, arg, call))
  }
  if (length(dag[[role]]) == 0L) {
    abort_input(
      c("The DAG marks no {role}, so {.arg {arg}} must name a node.",
        i = "Or mark one, with {.code as_dag(dag, {role} = )}."),
      class = "argument", call = call
    )
  }
  dag[[role]]
}

check_question <- function(question, nodes, args, call) {
  empty <- which(lengths(question)[1:2] == 0L)
  if (length(empty) > 0L) {
    abort_input("{.arg {args[empty[1]]}} must name at least one node.", "argument", call)
  }
  check_disjoint(question, nodes, args, call)
}

# No set in `sets` has a node twice.
check_disjoint <- function(sets, nodes, args, call) {
  members <- unlist(sets, use.names = FALSE)
  if (anyDuplicated(members)) {
    twice <- members[anyDuplicated(members)]
    args <- rep(args, lengths(sets))[members == twice]
    abort_input(
      "{.val {nodes[twice]}} is in both {.arg {args[1:2]}}, which must not overlap.",
      class = "overlap", call = call
    )
  }
}

# `max_paths`, `max_sets` or `max_dags`. Inf is as many as the package lists.
check_list_length <- function(x, arg = rlang::caller_arg(x), call = parent.frame()) {
  if (identical(x, Inf)) {
    return(as.integer(limits$listed$most))
  }
  count <- check_count(x, min = 0, arg = arg, call = call)
  check_limit(count, "listed", call = call)
  count
}

selected_note <- function(selected) {
  if (length(selected) > 0L) {
    paste(list_names(selected), is_or_are(selected), "marked as selected, and so always given.")
  }
}

# For results that have no room for a note. Once is enough, since such calls stand in loops.
inform_selected <- function(dag) {
  note <- selected_note(dag$nodes[dag$selected])
  inform_data(note, "selected", .frequency = "once", .frequency_id = paste("condep:", note))
}
