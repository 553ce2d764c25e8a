# DAGs as from/to tables, in shuffled node order.
#   "random"   `degree` edges at the average node, between any two
#   "deep"     the same number, each to one of the next 20 nodes, so that most nodes are related
#   otherwise  a network in the folder data/networks of CONDEP_SHARED
dag_table <- function(shape, size = NULL, degree = 4) {
  if (!shape %in% c("random", "deep")) {
    return(utils::read.csv(network_file(shape)))
  }
  count <- size * degree / 2
  first <- sample.int(size, count, TRUE)
  second <- switch(shape,
    deep = first + sample.int(20, count, TRUE),
    random = sample.int(size, count, TRUE)
  )
  ends <- unique(cbind(pmin(first, second), pmax(first, second)))
  ends <- ends[ends[, 1] != ends[, 2] & ends[, 2] <= size, ]
  names <- paste0("v", sample.int(size))
  alone <- setdiff(seq_len(size), ends)
  data.frame(from = names[c(ends[, 1], alone)], to = c(names[ends[, 2]], rep("", length(alone))))
}

network_file <- function(name) {
  file.path(Sys.getenv("CONDEP_SHARED", "../shared"), "data", "networks", paste0(name, ".csv"))
}

# Random pairs, each with up to five given nodes.
dag_questions <- function(dag, count) {
  picks <- replicate(count, sample(dag$nodes, 2 + sample(0:5, 1)), simplify = FALSE)
  list(
    x = vapply(picks, `[`, "", 1), y = vapply(picks, `[`, "", 2), given = lapply(picks, `[`, -(1:2))
  )
}

# A node with parents, and a descendant of it with many ancestors.
cause_and_effect <- function(dag) {
  some <- sample(dag$nodes, min(30, length(dag$nodes)))
  ancestors <- lapply(some, dag_relatives, dag = dag, relation = "ancestors")
  best <- which.max(lengths(ancestors))
  causes <- utils::head(sample(ancestors[[best]]), 30)
  depth <- lengths(lapply(causes, dag_relatives, dag = dag, relation = "ancestors"))
  c(causes[order(depth)[ceiling(0.75 * length(depth))]], some[best])
}

as_caugi <- function(dag) {
  edges <- edge_table(dag)
  caugi::caugi(
    from = edges$from, edge = rep("-->", nrow(edges)), to = edges$to,
    nodes = dag$nodes, class = "DAG"
  )
}

# The graph and the rules of d-connection as ciflyr's own objects, and `questions` as numbers.
as_cifly <- function(dag, questions) {
  rules <- ciflyr::parseRuletable(tableAsString = TRUE, paste(
    "EDGES --> <--", "SETS X, Z", "START <-- AT X", "OUTPUT ...", "--> | <-- | current in Z",
    "... | ... | current not in Z",
    sep = "\n"
  ))
  sets <- Map(function(x, given) {
    list(X = match(x, dag$nodes), Z = match(given, dag$nodes))
  }, questions$x, questions$given)
  graph <- ciflyr::parseGraph(list("-->" = cbind(dag$from, dag$to)), rules)
  list(rules = rules, graph = graph, sets = sets, y = match(questions$y, dag$nodes))
}

cifly_verdicts <- function(cifly) {
  reached <- lapply(cifly$sets, function(sets) ciflyr::reach(cifly$graph, sets, cifly$rules))
  !mapply(`%in%`, cifly$y, reached)
}

# Only the regressions that the effect of `x` on `y` needs, and its `total`.
lavaan_effect_model <- function(dag, x, y) {
  on_paths <- c(
    intersect(dag_relatives(dag, x, "descendants"), dag_relatives(dag, y, "ancestors")), y
  )
  edges <- edge_table(dag)
  edges <- edges[edges$to %in% on_paths, ]
  graph <- igraph::graph_from_data_frame(edges[1:2])
  products <- vapply(igraph::all_simple_paths(graph, x, y), function(path) {
    paste(utils::head(names(path), -1), names(path)[-1], sep = "_", collapse = " * ")
  }, "")
  c(
    sprintf("%s ~ %s_%s * %s", edges$to, edges$from, edges$to, edges$from),
    paste("total :=", paste(products, collapse = " + "))
  )
}

# As drawn on dagitty.net.
with_positions <- function(dag) {
  graph <- igraph::as.igraph(dag)
  for (axis in c("x", "y")) {
    positions <- round(stats::runif(length(dag$nodes), -2, 2), 3)
    graph <- igraph::set_vertex_attr(graph, axis, value = positions)
  }
  as_dag(graph)
}

# Puts a graph into `env` as `table`, `dag` and `text` and as each peer holds it, with its `nodes`,
# a cause `x`, its effect `y`, and a node `far` that is no ancestor of `x` and not in its blanket.
dag_inputs <- function(shape, size, env) {
  table <- dag_table(shape, size)
  dag <- as_dag(table)
  text <- dag_format(dag)
  ends <- cause_and_effect(dag)
  list2env(envir = env, list(
    table = table, arcs = as.matrix(table[table$to != "", ]), dag = dag, text = text,
    nodes = dag$nodes, x = ends[1], y = ends[2]
  ))
  delayedAssign("far", far_node(dag, ends[1]), assign.env = env)
  delayedAssign("igraph", igraph::as.igraph(dag), assign.env = env)
  delayedAssign("dagitty", dagitty::dagitty(text), assign.env = env)
  delayedAssign("network", bnlearn::model2network(dag_format(dag, "bnlearn")), assign.env = env)
}

far_node <- function(dag, x) {
  near <- c(x, dag_relatives(dag, x, "blanket"), dag_relatives(dag, x, "ancestors"))
  sample(setdiff(dag$nodes, near), 1)
}

dag_formulas <- function(dag) {
  edges <- edge_table(dag)
  causes <- split(edges$from, factor(edges$to, dag$nodes))
  unname(Map(function(y, x) stats::reformulate(c("1", x), y), dag$nodes, causes))
}

formulas_to_igraph <- function(formulas) {
  variables <- lapply(formulas, all.vars)
  names <- unlist(variables)
  is_effect <- sequence(lengths(variables)) == 1
  ends <- rbind(names[!is_effect], rep(names[is_effect], lengths(variables) - 1))
  nodes <- unique(names)
  graph <- igraph::make_graph(match(ends, nodes), n = length(nodes))
  igraph::set_vertex_attr(graph, "name", value = nodes)
}

gaussian_network <- function(network) {
  bnlearn::custom.fit(network, lapply(network$nodes, function(node) {
    slopes <- stats::setNames(rep(0.3, length(node$parents)), node$parents)
    list(coef = c("(Intercept)" = 0, slopes), sd = 1)
  }))
}

repeat_searches <- function(cifly, count) {
  for (sets in rep_len(cifly$sets, count)) ciflyr::reach(cifly$graph, sets, cifly$rules)
}

# The coefficients along the causal paths, with no standard errors.
regress_on_paths <- function(dag, data, x, y) {
  on_paths <- intersect(dag_relatives(dag, x, "descendants"), dag_relatives(dag, y, "ancestors"))
  lapply(c(on_paths, y), function(node) {
    parents <- as.matrix(data[dag_relatives(dag, node, "parents")])
    stats::lm.fit(cbind(1, parents), data[[node]])$coefficients
  })
}
