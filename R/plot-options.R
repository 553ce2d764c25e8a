# Arguments with which users restyle the nodes of a graph.

# The columns of draw_graph()'s `nodes` that the user's options set, and the `legend` of the groups.
node_look <- function(names, labels, groups, colours, sizes, call) {
  labels <- per_node(labels, names, "labels", call)
  nodes <- list(
    name = names, label = ifelse(is.na(labels), names, labels),
    size = node_sizes(sizes, names, call)
  )
  plain <- node_defaults()$fill
  if (is.null(groups)) {
    nodes$fill <- chosen_colours(colours, names, plain, "colours", "variable", call)
    return(list(nodes = nodes))
  }
  group <- node_groups(groups, names, call)
  count <- nlevels(group)
  fills <- chosen_colours(colours, levels(group), group_colours(count), "colours", "group", call)
  marks <- if (count > max_unmarked_groups) as.character(seq_len(count)) else character(count)
  nodes$fill <- replace(fills[group], is.na(group), plain)
  nodes$mark <- replace(marks[group], is.na(group), "")
  list(nodes = nodes, legend = list(legend_node(levels(group), fills, mark = marks)))
}

# One string for each node, from a vector that is in node order or named. NA where none is given.
per_node <- function(values, nodes, arg, call = parent.frame(), noun = "variable") {
  result <- rep(NA_character_, length(nodes))
  if (is.null(values)) {
    return(result)
  }
  if (!is.atomic(values) || (is.null(names(values)) && length(values) != length(nodes))) {
    expected <- paste("a named vector, or one value for each of the", count_of(length(nodes), noun))
    abort_argument(values, expected, arg, call)
  }
  given <- names(values) %||% nodes
  if (anyDuplicated(given)) {
    abort_input(
      "{.arg {arg}} names {.val {given[anyDuplicated(given)]}} more than once.",
      class = "argument", call = call
    )
  }
  replace(result, match_names(given, nodes, arg, noun, call), as.character(values))
}

# One value without a name stands for all.
for_all <- function(values, count) {
  if (length(values) == 1L && is.null(names(values))) rep(values, count) else values
}

# The group of each node, as a factor; NA for a node in none.
node_groups <- function(groups, nodes, call = parent.frame()) {
  if (is.data.frame(groups) && ncol(groups) == 2L && names(groups)[1L] == "node") {
    groups <- stats::setNames(as.factor(groups[[2L]]), groups$node)
  } else if (is.list(groups)) {
    if (!rlang::is_named(groups) || !all(vapply(groups, is.character, NA))) {
      abort_argument(groups, "a vector, or a named list of variable names", "groups", call)
    }
    groups <- stats::setNames(rep(names(groups), lengths(groups)), unlist(groups))
  }
  group <- per_node(groups, nodes, "groups", call)
  known <- if (is.numeric(groups)) sort(groups) else c(levels(groups), as.character(groups))
  factor(group, intersect(as.character(known), group[!is.na(group)]))
}

# A colour for each of `names`: the user's where there is one, and else that of `defaults`.
chosen_colours <- function(colours, names, defaults, arg, noun, call) {
  # A palette may be longer than is needed.
  if (noun == "group" && is.null(names(colours))) colours <- utils::head(colours, length(names))
  colours <- per_node(for_all(colours, length(names)), names, arg, call, noun)
  is_colour <- function(colour) !inherits(try(grDevices::col2rgb(colour), TRUE), "try-error")
  wrong <- Filter(Negate(is_colour), unique(colours))
  if (length(wrong) > 0L) {
    abort_input(
      c("{.arg {arg}} has {.val {wrong}}, which {?is no colour/are no colours}.",
        i = "Use names from {.fn colours}, or codes such as {.val #0072B2}."),
      class = "argument", call = call
    )
  }
  ifelse(is.na(colours), rep_len(defaults, length(names)), colours)
}

largest_node_size <- 3

node_sizes <- function(sizes, nodes, call) {
  if (!is.null(sizes) && !(is.numeric(sizes) && all(is.finite(sizes) & sizes >= 0))) {
    abort_argument(sizes, "finite numbers, none of them negative", "sizes", call)
  }
  sizes <- as.double(per_node(for_all(sizes, length(nodes)), nodes, "sizes", call))
  sizes[is.na(sizes)] <- 1
  sizes / max(sizes / largest_node_size, 1)
}
