# Arguments with which users restyle the nodes of a graph.

# One string for each node, from a vector that is in node order or named. NA where none is given.
per_node <- function(values, nodes, arg, call = parent.frame()) {
  result <- rep(NA_character_, length(nodes))
  if (is.null(values)) {
    return(result)
  }
  if (!is.atomic(values) || (is.null(names(values)) && length(values) != length(nodes))) {
    expected <- paste("a named vector, or one value for each of the", length(nodes), "variables")
    abort_argument(values, expected, arg, call)
  }
  given <- names(values) %||% nodes
  if (anyDuplicated(given)) {
    abort_input(
      "{.arg {arg}} names {.val {given[anyDuplicated(given)]}} more than once.",
      class = "argument", call = call
    )
  }
  replace(result, match_names(given, nodes, arg = arg, call = call), as.character(values))
}

# The `fill` of each node and the `legend` that explains it; NULL without groups.
group_fills <- function(groups, nodes, call = parent.frame()) {
  if (is.null(groups)) {
    return(NULL)
  }
  if (is.list(groups)) {
    if (!rlang::is_named(groups) || !all(vapply(groups, is.character, NA))) {
      abort_argument(groups, "a vector, or a named list of variable names", "groups", call)
    }
    groups <- stats::setNames(rep(names(groups), lengths(groups)), unlist(groups))
  }
  group <- per_node(groups, nodes, "groups", call)
  levels <- intersect(c(levels(groups), as.character(groups)), group[!is.na(group)])
  fills <- tint(
    condep_colours[c("orange", "sky", "green", "yellow", "purple", "vermillion", "blue")], 0.6
  )
  if (length(levels) > length(fills)) {
    abort_input(
      c("{.arg groups} has {length(levels)} groups, but only {length(fills)} can be told apart.",
        i = "Merge some groups, or leave the least important out."),
      class = "argument", call = call
    )
  }
  list(
    fill = ifelse(is.na(group), node_defaults()$fill, fills[match(group, levels)]),
    legend = legend_node(levels, fills[seq_along(levels)])
  )
}
