#' Draw a DAG or an explanation
#'
#' A DAG is drawn in layers, causes before effects, unless it stores a position for every node. The
#' picture of a [dag_explain()] marks the given nodes, the open paths, and the nodes that block the
#' other paths. In a graph of more than 30 nodes it shows only those that the listed paths involve.
#'
#' @param x A DAG from [as_dag()], or the result of [dag_explain()].
#' @param ... Not used.
#' @param layout `NULL` for the stored positions if there are any, and otherwise layers. Or
#'   `"layered"`, `"force"`, `"circle"`, or a matrix of x and y with a row for each node.
#' @param labels Text to show in place of the names: one string for each node, or a named vector for
#'   some of them. By default the labels that the DAG stores.
#' @param paths The rows of `x$paths` to mark; by default all.
#' @param main A title.
#' @returns Invisibly, a matrix of the nodes' positions.
#' @references
#' Sugiyama, K., Tagawa, S. and Toda, M. (1981). Methods for visual understanding of hierarchical
#' system structures. *IEEE Transactions on Systems, Man, and Cybernetics*, 11, 109-125.
#' @examples
#' dag <- as_dag("age -> {exercise health}; exercise -> weight -> health", "exercise", "health")
#' plot(dag)
#' plot(dag_explain(dag, given = "age"))
#' @export
plot.condep_dag <- function(x, ..., layout = NULL, labels = NULL, main = NULL) {
  check_dots_empty(...)
  x <- dag_fields(x)
  styles <- role_styles()
  nodes <- drawn_nodes(x, layout, labels)
  for (role in dag_roles) nodes <- with_style(nodes, x[[role]], styles[[role]])
  nodes$priority <- has_role(x, "exposure") + has_role(x, "outcome")
  edges <- list(from = x$from, to = x$to, type = x$type)
  if (length(x$from) <= max_labelled_edges) {
    edges$label <- ifelse(is.na(x$beta), NA, sprintf("%.3g", x$beta))
  }
  legend <- c(
    style_legend(legend_node, styles[used_roles(x)]),
    if (any(x$type == "--")) list(legend_edge("direction unknown", edge_defaults()$colour))
  )
  draw_graph(nodes, edges, legend, layout %||% "layered", main)
}

#' @rdname plot.condep_dag
#' @export
plot.condep_explanation <- function(x, ..., paths = NULL, layout = NULL, labels = NULL,
                                    main = NULL) {
  check_dots_empty(...)
  dag <- dag_fields(x$dag)
  rows <- check_path_rows(paths, nrow(x$paths))
  steps <- rows_of(x$steps, x$steps$path %in% rows)
  steps$at <- match_nodes(dag, steps$node)
  marked <- list(
    latent = dag$latent, "asked about" = match_nodes(dag, c(x$x, x$y)),
    given = match_nodes(dag, x$given), "blocks a path" = unique(steps$at[steps$blocks])
  )
  node_styles <- explanation_node_styles()
  nodes <- drawn_nodes(dag, layout, labels)
  for (mark in names(marked)) nodes <- with_style(nodes, marked[[mark]], node_styles[[mark]])
  nodes$note <- replace(character(length(dag$nodes)), marked[["blocks a path"]], "blocks")
  nodes$priority <- tabulate(unlist(marked[c("asked about", "given")]), length(dag$nodes))

  edge_styles <- explanation_edge_styles()
  states <- edge_states(dag, steps, x$paths, names(edge_styles))
  edges <- list(from = dag$from, to = dag$to, type = dag$type)
  for (part in names(edge_styles[[1L]])) {
    edges[[part]] <- unlist(lapply(edge_styles, `[[`, part), use.names = FALSE)[states]
  }

  shown <- involved_nodes(dag, steps, unlist(marked[c("asked about", "given")]))
  kept <- edges$from %in% shown & edges$to %in% shown
  edges <- rows_of(edges, kept)
  edges[c("from", "to")] <- lapply(edges[c("from", "to")], match, shown)
  used <- vapply(marked, function(nodes) any(nodes %in% shown), NA)
  draw_graph(
    rows_of(nodes, shown), edges,
    legend = c(
      style_legend(legend_edge, edge_styles[setdiff(sort(unique(states[kept])), 1L)]),
      style_legend(legend_node, node_styles[names(marked)[used]])
    ),
    layout = layout %||% "layered",
    main = main %||% paste0(
      set_text(x$x), " and ", set_text(x$y), " are d-",
      if (x$separated) "separated" else "connected", given_words(x$given)
    ),
    note = explanation_note(x, dag, length(rows), length(shown))
  )
}

role_styles <- function() {
  list(
    exposure = list(fill = tint(condep_colours[["green"]])),
    outcome = list(fill = tint(condep_colours[["sky"]], 0.6)),
    latent = list(lty = "22"),
    adjusted = list(shape = "box", lwd = 2),
    selected = list(shape = "box", fill = condep_colours[["light"]])
  )
}

explanation_node_styles <- function() {
  list(
    latent = role_styles()$latent,
    "asked about" = role_styles()$outcome,
    given = list(shape = "box", fill = tint(condep_colours[["yellow"]], 0.6)),
    "blocks a path" = list(border = condep_colours[["purple"]], lwd = 3.5)
  )
}

# An edge on several paths takes the last style that applies.
explanation_edge_styles <- function() {
  list(
    other = list(colour = condep_colours[["grey"]], width = 1, lty = "solid"),
    "blocked path" = list(colour = condep_colours[["ink"]], width = 1.5, lty = "22"),
    "open, causal" = list(colour = condep_colours[["blue"]], width = 3, lty = "solid"),
    "open, not causal" = list(colour = condep_colours[["vermillion"]], width = 3.5, lty = "solid")
  )
}

drawn_nodes <- function(dag, layout, labels, call = parent.frame()) {
  label <- per_node(labels, dag$nodes, "labels", call)
  label[is.na(label)] <- ifelse(is.na(dag$label), dag$nodes, dag$label)[is.na(label)]
  nodes <- c(
    list(name = dag$nodes, label = label), if (is.null(layout)) list(x = dag$x, y = -dag$y),
    node_defaults()
  )
  lapply(nodes, rep_len, length(dag$nodes))
}

with_style <- function(nodes, which, style) {
  for (part in names(style)) nodes[[part]][which] <- style[[part]]
  nodes
}

style_legend <- function(entry, styles) {
  unname(Map(function(label, style) do.call(entry, c(label, style)), names(styles), styles))
}

check_path_rows <- function(paths, count, call = parent.frame()) {
  if (!is.null(paths) && !(is.numeric(paths) && all(paths %in% seq_len(count)))) {
    abort_argument(paths, paste("row numbers of the", count_of(count, "path")), "paths", call)
  }
  unique(paths) %||% seq_len(count)
}

# For each edge of the DAG, the position in `styles` of how to draw it.
edge_states <- function(dag, steps, paths, styles) {
  size <- length(dag$nodes)
  leaving <- which(!is.na(steps$arrow))
  keys <- edge_keys(steps$at[leaving], steps$at[leaving + 1L], steps$arrow[leaving], size)
  style <- ifelse(paths$causal, "open, causal", "open, not causal")
  state <- match(replace(style, !paths$open, "blocked path"), styles)[steps$path[leaving]]
  last_first <- order(state, decreasing = TRUE)
  found <- match(edge_keys(dag$from, dag$to, dag$type, size), keys[last_first])
  replace(state[last_first][found], is.na(found), 1L)
}

max_whole_explanation <- 30L

# The nodes on the paths, those of the question, and those that lead from a collider to the given
# descendant that opens it.
involved_nodes <- function(dag, steps, asked) {
  if (length(dag$nodes) <= max_whole_explanation) {
    return(seq_along(dag$nodes))
  }
  indirect <- which(steps$opened_by != steps$node)
  dag <- new_result(dag, "condep_dag")
  between <- intersect(
    dag_relatives(dag, steps$node[indirect], "descendants"),
    dag_relatives(dag, steps$opened_by[indirect], "ancestors")
  )
  sort(unique(c(steps$at, asked, match_nodes(dag, between))))
}

explanation_note <- function(x, dag, paths_marked, nodes_shown) {
  size <- length(dag$nodes)
  c(
    if (!x$complete || paths_marked < nrow(x$paths)) {
      paste0("Not all paths are marked, only ", format_count(paths_marked), ".")
    },
    if (x$kind != "all") paste0("Only ", x$kind, " paths are marked."),
    if (!is.null(invalid_note(x, dag))) "The adjustment is not valid; printing says why.",
    if (nodes_shown < size) {
      paste("Shown are", format_count(nodes_shown), "of the", format_count(size), "nodes.")
    }
  )
}
