# Undirected graphs as users give them. Pairs are two-column integer matrices of positions.

no_pairs <- matrix(integer(), 0, 2)

# Returns list(nodes, pairs). A pair may be repeated, in either order.
as_undirected <- function(graph, arg = rlang::caller_arg(graph), call = parent.frame()) {
  if (inherits(graph, "condep_ggm")) {
    return(list(nodes = graph$moments$variables, pairs = graph$edges))
  }
  if (inherits(graph, "condep_mgm")) {
    return(list(nodes = graph$table$names, pairs = graph$edges))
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
  terms <- formula_operands(parts[[length(parts)]], "+")
  terms <- terms[!vapply(terms, identical, NA, 1)]
  cliques <- lapply(terms, formula_operands, c(":", "*"))
  members <- unlist(cliques, recursive = FALSE)
  wrong <- members[!vapply(members, function(x) is.name(x) || is.character(x), NA)]
  if (length(parts) == 3 || length(wrong) > 0L) {
    abort_input(
      c("{.arg {arg}} must be a one-sided formula of cliques, such as {.code ~ a:b:c + c:d}.",
        x = if (length(wrong) > 0L) "{.code {deparse1(wrong[[1]])}} is not a name.",
        i = "Put backticks around a name with spaces or signs in it."),
      class = "formula", call = call
    )
  }
  names <- vapply(members, as.character, "")
  nodes <- unique(names)
  positions <- match(names, nodes)
  # Each member is paired with those before it in its clique.
  earlier <- sequence(lengths(cliques)) - 1L
  from <- positions[sequence(earlier, from = seq_along(positions) - earlier)]
  to <- rep.int(positions, earlier)
  list(nodes = nodes, pairs = matrix(c(from[from != to], to[from != to]), ncol = 2L))
}

# a + b + c as a list of a, b and c, for any of the `operators`. A loop, because a long sum is a
# deep tree.
formula_operands <- function(code, operators) {
  found <- list()
  while (is.call(code) && is.name(code[[1L]])) {
    operator <- as.character(code[[1L]])
    if (length(code) == 3L && any(operator == operators)) {
      found[length(found) + 1L] <- list(code[[3L]])
    } else if (length(code) != 2L || operator != "(") {
      break
    }
    code <- code[[2L]]
  }
  rev(c(found, list(code)))
}
