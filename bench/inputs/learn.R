# Data sets with a known DAG, for bench/studies/dag-learn.R and bench/jobs/learn.R. A graph is a
# logical matrix from row to column, whose nodes come after their parents.

# "sparse" and "dense" have 3 and 8 edges at the average node. In "hubs" each node takes two
# parents, in proportion to their edges so far. Any other shape is a shared network.
true_graph <- function(shape, size) {
  if (shape %in% c("sparse", "dense")) {
    degree <- if (shape == "sparse") 3 else 8
    return(upper.tri(diag(size)) & stats::runif(size^2) < degree / (size - 1))
  }
  if (shape == "hubs") {
    graph <- matrix(FALSE, size, size)
    for (node in 2:size) {
      edges <- (rowSums(graph) + colSums(graph))[seq_len(node - 1)]
      graph[sample.int(node - 1, min(2, node - 1), prob = edges + 1), node] <- TRUE
    }
    return(graph)
  }
  arcs <- utils::read.csv(network_file(shape))
  network <- igraph::graph_from_data_frame(arcs[arcs$to != "", ])
  sorted <- as.integer(igraph::topo_sort(network))
  unname(igraph::as_adjacency_matrix(network, sparse = FALSE)[sorted, sorted] > 0)
}

random_slopes <- function(count) stats::runif(count, 0.2, 0.8) * sample(c(-1, 1), count, TRUE)

# Every node is standardised, so that its variance does not give away its place.
linear_columns <- function(graph, rows, noise = stats::rnorm) {
  values <- matrix(0, rows, ncol(graph))
  for (node in seq_len(ncol(graph))) {
    parents <- which(graph[, node])
    value <- values[, parents, drop = FALSE] %*% random_slopes(length(parents)) +
      noise(rows) * sqrt(stats::runif(1, 0.5, 2))
    values[, node] <- scale(value)
  }
  as.data.frame(values)
}

drawn_levels <- function(log_odds) {
  factor(letters[max.col(log_odds - log(stats::rexp(length(log_odds))), "first")])
}

# Two to four levels, with chances from a Dirichlet(1/2) for each combination of the parents.
category_columns <- function(graph, rows) {
  columns <- list()
  for (node in seq_len(ncol(graph))) {
    cell <- interaction(c(list(integer(rows)), columns[which(graph[, node])]), drop = TRUE)
    chances <- matrix(stats::rgamma(nlevels(cell) * sample(2:4, 1), 0.5) + 0.02, nlevels(cell))
    columns[[node]] <- drawn_levels(log(chances)[cell, ])
  }
  list2DF(columns)
}

# Half the nodes are categories, by a multinomial logit. With `categories_first` no number is the
# parent of a category, as bnlearn assumes.
mixed_columns <- function(graph, rows, categories_first) {
  is_category <- seq_len(ncol(graph)) <= ncol(graph) / 2
  if (!categories_first) is_category <- sample(is_category)
  pull <- function(parents) {
    parts <- lapply(parents, function(x) scale(if (is.factor(x)) stats::rnorm(4)[x] else x))
    Reduce(`+`, Map(`*`, parts, random_slopes(length(parts))), numeric(rows))
  }
  columns <- list()
  for (node in seq_len(ncol(graph))) {
    parents <- columns[which(graph[, node])]
    columns[[node]] <- if (is_category[node]) {
      drawn_levels(replicate(sample(2:4, 1), 1.5 * c(pull(parents))))
    } else {
      c(pull(parents)) + stats::rnorm(rows)
    }
  }
  list2DF(columns)
}

# The `data` and their `graph`, with the columns shuffled.
known_dag <- function(kind, shape, size, rows, seed = 1) {
  set.seed(seed)
  graph <- true_graph(shape, size)
  data <- switch(kind,
    normal = linear_columns(graph, rows),
    skewed = linear_columns(graph, rows, function(rows) stats::rexp(rows) - 1),
    categories = category_columns(graph, rows),
    mixed = mixed_columns(graph, rows, FALSE),
    mixed_ordered = mixed_columns(graph, rows, TRUE)
  )
  shuffled <- sample.int(ncol(graph))
  names <- paste0("v", seq_along(shuffled))
  list(
    data = stats::setNames(data[shuffled], names),
    graph = `dimnames<-`(graph[shuffled, shuffled], list(names, names))
  )
}

# Each learner returns its result as it comes. pc() has no default level; its compiled search gives
# the graph of its default one, sooner.
learners <- list(
  condep = function(data) condep::dag_learn(data, threads = 1),
  ges = function(data) pcalg::ges(methods::new("GaussL0penObsScore", as.matrix(data))),
  pc = function(data) {
    moments <- list(C = stats::cor(data), n = nrow(data))
    pcalg::pc(moments, pcalg::gaussCItest, 0.01, names(data), skel.method = "stable.fast")
  },
  tabu = function(data) bnlearn::tabu(data)
)

# An equivalence class as a logical matrix, in which an undirected edge goes both ways.
class_matrix <- function(found, names) {
  if (inherits(found, "condep_dag")) {
    edges <- condep::edge_table(found)
    marks <- matrix(FALSE, length(names), length(names), dimnames = list(names, names))
    marks[cbind(edges$from, edges$to)] <- TRUE
    marks[cbind(edges$to, edges$from)[edges$type == "--", , drop = FALSE]] <- TRUE
    return(marks)
  }
  if (is.matrix(found)) {
    found <- bnlearn::`amat<-`(bnlearn::empty.graph(names), value = found + 0L)
  }
  if (inherits(found, "bn")) {
    return(bnlearn::amat(bnlearn::cpdag(found)) > 0)
  }
  methods::as(if (isS4(found)) found@graph else found$essgraph, "matrix") > 0
}

# The pairs whose edge or direction differs between two such matrices.
wrong_pairs <- function(found, truth) sum((found != truth | t(found != truth))[upper.tri(truth)])
