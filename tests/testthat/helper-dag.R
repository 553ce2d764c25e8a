# Small graphs, and answers about them from the textbook definitions alone. A graph here is a list
# of `size`, `from`, `to`, `bidirected` and `latent`; its nodes are called a, b, c, ... A set of
# nodes is an integer with a bit for each.

small_graph <- function(size, from, to, bidirected = FALSE, latent = integer()) {
  list(
    size = size, from = from, to = to, bidirected = rep_len(bidirected, length(from)),
    latent = latent
  )
}

small_dag <- function(graph) {
  arrows <- c("->", "<->")[graph$bidirected + 1]
  as_dag(
    c(letters[seq_len(graph$size)], paste(letters[graph$from], arrows, letters[graph$to])),
    latent = letters[graph$latent]
  )
}

# Every DAG on `size` labelled nodes.
every_graph <- function(size) {
  pairs <- which(upper.tri(diag(size)), arr.ind = TRUE)
  ways <- if (size > 1) as.matrix(expand.grid(rep(list(0:2), nrow(pairs)))) else matrix(0, 1, 0)
  graphs <- lapply(seq_len(nrow(ways)), function(i) {
    edge <- which(ways[i, ] > 0)
    graph <- small_graph(
      size, pairs[cbind(edge, ways[i, edge])], pairs[cbind(edge, 3 - ways[i, edge])]
    )
    if (all(diag(leads_to(graph)) == 0)) graph
  })
  Filter(Negate(is.null), graphs)
}

random_graph <- function(size, density = 0.4, bidirected = 0.1, latent = 1) {
  pairs <- matrix(sample(size)[which(upper.tri(diag(size)), arr.ind = TRUE)], ncol = 2)
  arcs <- which(runif(nrow(pairs)) < density)
  links <- which(runif(nrow(pairs)) < bidirected)
  small_graph(
    size, pairs[c(arcs, links), 1], pairs[c(arcs, links), 2],
    rep(c(FALSE, TRUE), c(length(arcs), length(links))), sample(size, latent)
  )
}

# Whether a directed path of at least one edge leads from the row to the column.
leads_to <- function(graph) {
  reach <- matrix(FALSE, graph$size, graph$size)
  reach[cbind(graph$from, graph$to)[!graph$bidirected, , drop = FALSE]] <- TRUE
  for (via in seq_len(graph$size)) reach <- reach | tcrossprod(reach[, via], reach[via, ]) > 0
  reach
}

bits_of <- function(nodes) as.integer(sum(2^(nodes - 1)))
members_of <- function(bits) which(bitwAnd(bits, 2L^(0:25)) > 0)
named_bits <- function(sets) vapply(sets, function(set) bits_of(match(set, letters)), 0L)
union_of <- function(sets) Reduce(bitwOr, sets, 0L)

# For each node, itself and its descendants.
descendant_sets <- function(graph) {
  as.integer((leads_to(graph) | diag(graph$size)) %*% 2^(seq_len(graph$size) - 1))
}

subsets_of <- function(nodes) {
  Reduce(function(sets, node) c(sets, sets + bits_of(node)), nodes, 0L)
}

# Every path from x to y with no other node of either, as its `nodes` and `arrows`.
every_path <- function(graph, x, y) {
  tails <- c(graph$from, graph$to)
  heads <- c(graph$to, graph$from)
  arrows <- ifelse(graph$bidirected[c(seq_along(graph$from), seq_along(graph$from))], "<->",
    rep(c("->", "<-"), each = length(graph$from))
  )
  extend <- function(nodes, taken) {
    last <- nodes[length(nodes)]
    if (last %in% y) {
      return(list(list(nodes = nodes, arrows = taken)))
    }
    moves <- which(tails == last & !heads %in% c(nodes, x))
    do.call(c, lapply(moves, function(i) extend(c(nodes, heads[i]), c(taken, arrows[i]))))
  }
  do.call(c, lapply(x, extend, character()))
}

path_text <- function(path) trimws(paste(letters[path$nodes], c(path$arrows, ""), collapse = " "))

is_causal_path <- function(path) all(path$arrows == "->")

# For each of `sets`, whether `path` is open given it.
is_open_path <- function(path, sets, descendants) {
  open <- rep(TRUE, length(sets))
  for (i in seq_along(path$arrows)[-1]) {
    node <- path$nodes[i]
    open <- open & if (path$arrows[i - 1] != "<-" && path$arrows[i] != "->") {
      bitwAnd(sets, descendants[node]) > 0
    } else {
      bitwAnd(sets, 2^(node - 1)) == 0
    }
  }
  open
}

blocks_all <- function(paths, sets, descendants) {
  !Reduce(`|`, lapply(paths, is_open_path, sets, descendants), logical(length(sets)))
}

is_valid_adjustment <- function(paths, y, sets, descendants, effect) {
  carries <- vapply(paths, function(path) {
    is_causal_path(path) && (effect == "total" || length(path$arrows) == 1)
  }, NA)
  on_the_way <- unlist(lapply(paths[carries], function(path) path$nodes[-1]))
  if (effect == "direct") on_the_way <- y
  bitwAnd(sets, union_of(descendants[on_the_way])) == 0 &
    blocks_all(paths[!carries], sets, descendants)
}

minimal_among <- function(sets) {
  sets[vapply(sets, function(set) sum(bitwAnd(sets, set) == sets), 0) == 1]
}

same_sets <- function(found, expected) {
  attr(found, "complete") && length(found) == length(expected) &&
    all(expected %in% named_bits(found))
}

# Each of these compares condep with the definitions, and returns the names of what differs.

separation_faults <- function(graph, dag, x, y, paths, descendants) {
  sets <- subsets_of(setdiff(seq_len(graph$size), c(x, y)))
  given <- lapply(sets, function(set) letters[members_of(set)])
  separated <- blocks_all(paths, sets, descendants)
  measured <- bitwAnd(sets, bits_of(graph$latent)) == 0
  one_by_one <- vapply(given, d_separated, NA, dag = dag, x = letters[x], y = letters[y])
  agrees <- c(
    d_separated = identical(one_by_one, separated),
    d_separated_each = length(c(x, y)) > 2 ||
      identical(d_separated_each(dag, letters[x], letters[y], given), separated),
    dag_separators = same_sets(
      dag_separators(dag, letters[x], letters[y]), minimal_among(sets[separated & measured])
    )
  )
  names(agrees)[!agrees]
}

adjustment_faults_of <- function(graph, dag, x, y, paths, descendants, effect,
                                 include = integer(), exclude = integer()) {
  free <- setdiff(seq_len(graph$size), c(x, y, graph$latent, include, exclude))
  sets <- subsets_of(free) + bits_of(include)
  valid <- sets[is_valid_adjustment(paths, y, sets, descendants, effect)]
  adjust <- function(type) {
    dag_adjust(dag, letters[x], letters[y], effect, type, letters[include], letters[exclude])
  }
  is_one_valid <- function(found) {
    length(found) == min(length(valid), 1) && all(named_bits(found) %in% valid)
  }
  is_plain <- !any(graph$bidirected) && length(c(graph$latent, exclude)) == 0
  agrees <- c(
    minimal = same_sets(adjust("minimal"), minimal_among(valid)),
    canonical = is_one_valid(adjust("canonical")),
    optimal = !is_plain || is_one_valid(adjust("optimal")),
    valid = all(vapply(sets, function(set) {
      dag_valid_adjustment(dag, letters[x], letters[y], letters[members_of(set)], effect)[[1]]
    }, NA) == sets %in% valid)
  )
  paste(effect, names(agrees)[!agrees], recycle0 = TRUE)
}

implied_faults <- function(graph, dag, descendants) {
  implied <- dag_implied(dag)
  listed <- named_bits(Map(c, implied$x, implied$y))
  given <- named_bits(implied$given)
  measured <- setdiff(seq_len(graph$size), graph$latent)
  pairs <- if (length(measured) > 1) utils::combn(measured, 2, simplify = FALSE)
  agrees <- vapply(pairs, function(pair) {
    sets <- subsets_of(setdiff(measured, pair))
    separators <- sets[blocks_all(every_path(graph, pair[1], pair[2]), sets, descendants)]
    found <- given[listed == bits_of(pair)]
    length(found) == min(length(separators), 1) && all(found %in% minimal_among(separators))
  }, NA)
  if (!all(agrees) || !all(listed %in% vapply(pairs, bits_of, 0L))) "dag_implied"
}

# Every check on each of `pairs`, a list of x and y.
graph_faults <- function(graph, pairs) {
  dag <- small_dag(graph)
  descendants <- descendant_sets(graph)
  faults <- lapply(pairs, function(pair) {
    paths <- every_path(graph, pair[[1]], pair[[2]])
    c(
      separation_faults(graph, dag, pair[[1]], pair[[2]], paths, descendants),
      adjustment_faults_of(graph, dag, pair[[1]], pair[[2]], paths, descendants, "total"),
      adjustment_faults_of(graph, dag, pair[[1]], pair[[2]], paths, descendants, "direct")
    )
  })
  as.character(c(unlist(faults), implied_faults(graph, dag, descendants)))
}

# All that a graph says about independence, as one string.
independence_model <- function(graph) {
  descendants <- descendant_sets(graph)
  pairs <- if (graph$size > 1) utils::combn(graph$size, 2, simplify = FALSE)
  verdicts <- lapply(pairs, function(pair) {
    sets <- subsets_of(setdiff(seq_len(graph$size), pair))
    blocks_all(every_path(graph, pair[1], pair[2]), sets, descendants)
  })
  paste(c("model", as.integer(unlist(verdicts))), collapse = "")
}

arc_keys <- function(from, to) sort(paste0(from, to), method = "radix")

# `graphs` are all the DAGs on some nodes. A class is those with the same independences.
equivalence_faults <- function(graphs) {
  classes <- split(graphs, vapply(graphs, independence_model, ""))
  strangers <- lapply(c(classes[-1], classes[1]), function(class) small_dag(class[[1]]))
  faults <- Map(function(class, stranger) {
    arcs <- lapply(class, function(graph) arc_keys(letters[graph$from], letters[graph$to]))
    dags <- lapply(class, small_dag)
    lapply(dags, function(dag) {
      found <- lapply(
        dag_alternatives(dag, Inf), function(d) arc_keys(d$nodes[d$from], d$nodes[d$to])
      )
      cpdag <- igraph::as_edgelist(igraph::as.igraph(dag_cpdag(dag)))
      agrees <- c(
        dag_alternatives = length(found) == length(arcs) && setequal(found, arcs),
        dag_cpdag = setequal(arc_keys(cpdag[, 1], cpdag[, 2]), unlist(arcs)),
        dag_equivalent = dag_equivalent(dag, dags[[1]]) &&
          dag_equivalent(dag, stranger) == (length(classes) == 1)
      )
      names(agrees)[!agrees]
    })
  }, classes, strangers)
  structure(as.character(unlist(faults)), classes = length(classes))
}

# Two disjoint sets of one or two nodes.
random_pair <- function(graph) {
  nodes <- sample(graph$size)
  sizes <- sample(2, 2, TRUE, prob = c(3, 1))
  list(nodes[seq_len(sizes[1])], nodes[2 + seq_len(sizes[2])])
}

# What two DAGs must share to be the same, whatever the order of their nodes and edges.
dag_contents <- function(dag) {
  edges <- as.data.frame(edge_table(dag))
  swap <- edges$type != "->" & edges$from > edges$to
  edges[swap, c("from", "to")] <- edges[swap, c("to", "from")]
  tables <- list(edges = edges, nodes = as.data.frame(node_table(dag)))
  lapply(tables, function(table) `rownames<-`(table[do.call(order, unname(table)), ], NULL))
}

edges_of <- function(x) {
  edges <- edge_table(as_dag(x))
  paste(edges$from, edges$type, edges$to)
}

# 2^rungs directed paths from n0 to the last n, with a choice of two nodes between each n.
ladder_text <- function(rungs) {
  i <- seq_len(rungs)
  sprintf("n%d -> {a%d b%d} -> n%d", i - 1, i, i, i)
}
