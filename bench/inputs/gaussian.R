# Gaussian graphical models with a known graph. The caller sets the seed.

# The edges of a connected graph on `p` nodes, as a two-column matrix of indices.
graph_edges <- function(p, shape, degree) {
  later <- seq_len(p)[-1]
  side <- ceiling(sqrt(p))
  tree <- function(weight) {
    cbind(vapply(later, function(node) sample.int(node - 1, 1, prob = weight(node - 1)), 0), later)
  }
  switch(shape,
    ring = cbind(seq_len(p), c(later, 1)),
    lattice = rbind(
      cbind(later - 1, later)[(later - 1) %% side != 0, ],
      cbind(seq_len(p - side), seq_len(p - side) + side)
    ),
    hubs = tree(function(count) 1 / seq_len(count)),
    random = {
      pairs <- which(upper.tri(diag(p)), arr.ind = TRUE)
      extra <- max(round(p * degree / 2) - p + 1, 0) / (1 - 2 / p)
      rbind(tree(function(count) NULL), pairs[sample.int(nrow(pairs), min(extra, nrow(pairs))), ])
    }
  )
}

# `slack` is the smallest eigenvalue of the precision matrix before scaling, relative to its
# diagonal: the smaller, the stronger the correlations and the worse the conditioning.
gaussian_model <- function(p, n, shape = "random", degree = 3, slack = 0.15) {
  names <- sprintf("x%d", seq_len(p))
  edges <- graph_edges(p, shape, degree)
  links <- matrix(0, p, p, dimnames = list(names, names))
  links[cbind(pmin(edges[, 1], edges[, 2]), pmax(edges[, 1], edges[, 2]))] <-
    stats::runif(nrow(edges), 0.4, 1) * ifelse(stats::runif(nrow(edges)) < 0.3, 1, -1)
  links <- links + t(links)
  lowest <- min(eigen(links, symmetric = TRUE, only.values = TRUE)$values)
  root <- chol(links - diag(lowest / (1 - slack), p))
  data <- t(backsolve(root, matrix(stats::rnorm(p * n), p)))
  colnames(data) <- names
  pcor <- links * (1 - slack) / lowest + diag(p)
  list(graph = (links != 0) + 0, pcor = pcor, data = as.data.frame(data))
}

normal_matrix <- function(rows, columns) matrix(stats::rnorm(rows * columns), rows)

# Each variable has the correlation `cor` with one of those before it.
tree_model <- function(p, n, cor) {
  data <- normal_matrix(n, p)
  graph <- matrix(0, p, p)
  for (node in seq_len(p)[-1]) {
    parent <- sample.int(node - 1, 1)
    data[, node] <- cor * data[, parent] + sqrt(1 - cor^2) * data[, node]
    graph[node, parent] <- graph[parent, node] <- 1
  }
  list(graph = graph, data = data)
}

# A sparse graph under hidden factors, which add `variance` to each variable's 1. The edges that
# they induce count as false.
hidden_factor_model <- function(p, n, factors, variance) {
  model <- gaussian_model(p, n)
  common <- normal_matrix(n, factors) %*% normal_matrix(factors, p)
  list(graph = model$graph, data = scale(model$data) + sqrt(variance / factors) * common)
}

# The first variables are the factors, and each of the others depends on two of them.
observed_factor_model <- function(p, n, factors) {
  loadings <- replicate(p - factors, {
    replace(numeric(factors), sample.int(factors, 2), stats::runif(2, 0.5, 1))
  })
  root <- diag(p)
  root[seq_len(factors), -seq_len(factors)] <- -loadings
  list(graph = (tcrossprod(root) != 0) - diag(p), data = normal_matrix(n, p) %*% solve(root))
}
