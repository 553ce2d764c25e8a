#' Change the edges of a diagram
#'
#' Drops, reverses and adds edges, in that order. The nodes keep their roles (such as latent),
#' positions and labels. The edges keep their coefficients, even when they are reversed.
#'
#' Adding `a -> b` to a diagram that has `a -- b` gives that edge its direction. Other undirected
#' edges then get the directions that follow from it (see [condep-pdag]), and a message lists them.
#'
#' @inheritParams dag_format
#' @param add,drop,reverse Edges, each in any form that [as_dag()] takes. `add` may also bring new
#'   nodes, roles, positions, labels and coefficients. In `drop` and `reverse`, write each edge as
#'   the diagram has it, or write `a -- b` to match either direction. Nodes are never dropped.
#' @returns The new diagram, a `condep_dag`.
#' @references
#' Meek, C. (1995). Causal inference and causal explanation with background knowledge. *Proceedings
#' of the 11th Conference on Uncertainty in Artificial Intelligence*, 403-410.
#' @examples
#' dag <- as_dag("gene [latent]; gene -> {smoking cancer}; smoking -> tar -> cancer")
#' dag_edit(dag, add = "age -> {smoking cancer}", drop = "gene -> smoking")
#'
#' dag_edit("a -- b -- c", add = "a -> b")
#' @export
dag_edit <- function(dag, add = NULL, drop = NULL, reverse = NULL) {
  call <- environment()
  control <- run_control()
  dag <- unclass(read_dag(dag))[names(empty_dag)]
  read <- function(x, arg) all_fields(input_fields(x, arg, call, control), call)
  if (!is.null(drop)) {
    dropped <- named_edges(dag, read(drop, "drop"), "drop")
    dag[edge_fields] <- rows_of(dag[edge_fields], setdiff(seq_along(dag$from), dropped))
  }
  if (!is.null(reverse)) {
    reversed <- unique(named_edges(dag, read(reverse, "reverse"), "reverse"))
    check_reversible(dag, reversed)
    dag <- with_turned(dag, reversed)
  }
  if (!is.null(add)) dag <- with_additions(dag, read(add, "add"))

  edited <- unclass(new_dag(dag, call, control))
  closed <- redirected(edited, "closed")
  forced <- forced_arrows(edited, closed)
  if (length(forced) > 0L) {
    inform_data(paste0("These directions follow: ", list_names(forced), "."), "forced_direction")
  }
  new_result(closed, "condep_dag")
}

# The positions in `dag` of the edges of `named`.
named_edges <- function(dag, named, arg, call = parent.frame()) {
  if (length(named$from) == 0L && length(named$nodes) > 0L) {
    abort_input(
      "{.arg {arg}} must name edges, such as {.code a -> b}, but has only nodes.",
      class = "argument", call = call
    )
  }
  ends <- named$nodes[c(named$from, named$to)]
  positions <- match_nodes(dag, ends)
  if (anyNA(positions)) {
    abort_unknown_name(unique(ends[is.na(positions)]), dag$nodes, arg, "node", call)
  }
  from <- positions[seq_along(named$from)]
  to <- positions[-seq_along(named$from)]
  size <- length(dag$nodes)
  found <- match(edge_keys(from, to, named$type, size), edge_keys(dag$from, dag$to, dag$type, size))
  is_opposed <- !is.na(found) & named$type == "->" & dag$type[found] == "->" &
    dag$from[found] != from
  if (anyNA(found) || any(is_opposed)) {
    abort_input(
      c("{.arg {arg}} names {list_names(edge_texts(named, is.na(found) | is_opposed))}, which the
         diagram does not have.",
        i = if (any(is_opposed)) "It has {list_names(edge_texts(dag, found[is_opposed]))}."),
      class = "unknown_edge", call = call
    )
  }
  found
}

check_reversible <- function(dag, edges, call = parent.frame()) {
  undirected <- edges[dag$type[edges] != "->"]
  if (length(undirected) > 0L) {
    abort_input(
      c("There is no direction to reverse in {list_names(edge_texts(dag, undirected))}.",
        i = "To direct an undirected edge, put the arrow in {.arg add}."),
      class = "argument", call = call
    )
  }
}

# What `added` states of a node or an edge replaces what `dag` does.
with_additions <- function(dag, added) {
  nodes <- union(dag$nodes, added$nodes)
  place <- match(added$nodes, nodes)
  dag$nodes <- nodes
  for (field in names(dag_node_defaults)) {
    stated <- which(!is.na(added[[field]]))
    dag[[field]] <- replace(dag[[field]][seq_along(nodes)], place[stated], added[[field]][stated])
  }
  for (role in dag_roles) dag[[role]] <- sort(union(dag[[role]], place[added[[role]]]))

  added[c("from", "to")] <- list(place[added$from], place[added$to])
  keys <- function(graph) edge_keys(graph$from, graph$to, graph$type, length(nodes))
  dag$beta[keys(dag) %in% keys(added)[!is.na(added$beta)]] <- NA
  dag[edge_fields] <- Map(c, dag[edge_fields], added[edge_fields])
  dag
}
