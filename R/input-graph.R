# Undirected graphs as users give them. Pairs are two-column integer matrices of positions.

no_pairs <- matrix(integer(), 0, 2)

# Returns list(nodes, pairs). A pair may be repeated, in either order.
as_undirected <- function(graph, arg = rlang::caller_arg(graph), call = parent.frame()) {
  if (inherits(graph, "condep_ggm")) {
    return(list(nodes = graph$moments$variables, pairs = graph$edges))
  }
  if (inherits(graph, "formula")) {
    return(clique_graph(graph, arg, call))
  }
  if (!is_edge_input(graph)) {
    expected <- "an igraph, a from/to table, an adjacency matrix or a formula such as ~ a:b + b:c"
    abort_argument(graph, expected, arg, call)
  }
  edges <- as_edges(graph, arg, call)
  is_loop <- edges$from == edges$to
  if (edges$source != "matrix" && any(is_loop)) {
    abort_input(
      "{.arg {arg}} joins {.val {edges$nodes[edges$from[is_loop][1]]}} to itself.",
      class = "self_loop", call = call
    )
  }
  ends <- c(edges$from[!is_loop], edges$to[!is_loop])
  list(nodes = edges$nodes, pairs = `dim<-`(ends, c(length(ends) / 2L, 2L)))
}

# The edges of `graph` as positions among `variables`. NULL has none.
variable_pairs <- function(graph, variables, arg = rlang::caller_arg(graph),
                           call = parent.frame()) {
  if (is.null(graph)) {
    return(no_pairs)
  }
  read <- as_undirected(graph, arg, call)
  `dim<-`(match_names(read$nodes, variables, arg, call = call)[read$pairs], dim(read$pairs))
}

# One number for each pair, whichever way round it is written.
pair_keys <- function(pairs) {
  low <- pmin.int(pairs[, 1], pairs[, 2])
  high <- pairs[, 1] + pairs[, 2] - low
  high * (high - 1) / 2 + low
}

# The arguments `keep_edges` and `drop_edges` of a search.
edge_constraints <- function(keep_edges, drop_edges, variables, call = parent.frame()) {
  kept <- variable_pairs(keep_edges, variables, call = call)
  dropped <- variable_pairs(drop_edges, variables, call = call)
  both <- if (nrow(kept) > 0) which(pair_keys(kept) %in% pair_keys(dropped))
  if (length(both) > 0) {
    abort_input(
      "The edge between {.val {variables[kept[both[1], ]]}} is in both {.arg keep_edges} and
       {.arg drop_edges}.",
      class = "edge_conflict", call = call
    )
  }
  list(kept = kept, dropped = dropped)
}

clique_graph <- function(formula, arg, call) {
  parts <- unclass(formula)
  graph <- clique_graph_cpp(parts[[length(parts)]], run_control(frame = call))
  if (length(parts) == 3 || is.null(graph$nodes)) {
    abort_input(
      c("{.arg {arg}} must be a one-sided formula of cliques, such as {.code ~ a:b:c + c:d}.",
        x = if (is.null(graph$nodes)) "{.code {deparse1(graph$wrong)}} is not a name.",
        i = "Put backticks around a name with spaces or signs in it."),
      class = "formula", call = call
    )
  }
  graph
}
