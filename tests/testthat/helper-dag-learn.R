# A diagram as a matrix in the order of its names. An undirected edge goes both ways.
learned_marks <- function(dag) {
  names <- sort(dag$nodes)
  edges <- edge_table(dag)
  marks <- matrix(0, length(names), length(names), dimnames = list(names, names))
  marks[cbind(edges$from, edges$to)] <- 1
  marks[cbind(edges$to, edges$from)[edges$type == "--", , drop = FALSE]] <- 1
  marks
}

# Linear data from a random DAG in the order of the columns, which is the attribute `parents`.
linear_sample <- function(size, rows, degree = 2) {
  parents <- upper.tri(diag(size)) & runif(size^2) < degree / (size - 1)
  data <- matrix(rnorm(rows * size), rows, dimnames = list(NULL, sprintf("v%03d", seq_len(size))))
  for (j in seq_len(size)) {
    slopes <- parents[, j] * runif(size, 0.5, 1) * sample(c(-1, 1), size, TRUE)
    data[, j] <- scale(data[, j] + data %*% slopes)
  }
  structure(as.data.frame(data), parents = `dimnames<-`(parents + 0, rep(list(colnames(data)), 2)))
}

cut_columns <- function(data, columns = names(data), levels = 3) {
  data[columns] <- lapply(data[columns], function(x) factor(ceiling(levels * pnorm(x))))
  data
}

# a -> c <- b and c -> d -> e, where each is its parents' sum, or else noise.
collider_categories <- function(rows) {
  noisy <- function(x) ifelse(runif(rows) < 0.3, sample(0:2, rows, TRUE), x)
  data <- data.frame(a = rbinom(rows, 1, 0.5), b = rbinom(rows, 1, 0.5))
  data$c <- noisy(data$a + data$b)
  data$d <- noisy(data$c)
  data$e <- noisy(data$d)
  data[] <- lapply(data, factor)
  data
}

# Every DAG on so many nodes, with a row for each and the parents of each node as bits.
every_dag <- function(size) {
  orders <- as.matrix(expand.grid(rep(list(seq_len(size)), size)))
  orders <- orders[apply(orders, 1, anyDuplicated) == 0, ]
  in_order <- as.matrix(expand.grid(lapply(seq_len(size), function(k) seq_len(2^(k - 1)) - 1)))
  dags <- do.call(rbind, lapply(asplit(orders, 1), function(order) {
    bits <- Reduce(`+`, lapply(seq_len(size), function(k) {
      in_order %/% 2^(k - 1) %% 2 * 2^(order[k] - 1)
    }))
    bits[, order(order)]
  }))
  unname(dags[!duplicated(drop(dags %*% (2^size)^(seq_len(size) - 1))), ])
}

nodes_in_bits <- function(bits, size) which(bitwAnd(bits, 2^(seq_len(size) - 1)) > 0)

# The score of each of `dags`, from `family(node, parents)`.
dag_scores <- function(dags, family) {
  size <- ncol(dags)
  Reduce(`+`, lapply(seq_len(size), function(node) {
    sets <- lapply(seq_len(2^size) - 1, nodes_in_bits, size)
    vapply(sets, function(set) if (node %in% set) NA else family(node, set), 0)[dags[, node] + 1]
  }))
}

# The scores of ?dag_learn, by lm() and table().
parent_prices <- function(k, size, gamma) 2 * gamma * pmax(log((size - k) / k), 0)

linear_family <- function(data, gamma) {
  n <- nrow(data)
  function(node, parents) {
    k <- seq_along(parents)
    fit <- lm.fit(cbind(1, as.matrix(data[parents])), data[[node]])
    n * log(sum(fit$residuals^2) / ((n - 1) * var(data[[node]]))) +
      sum((log(n) + parent_prices(k, ncol(data), gamma)) * n / (n - k - 1.5))
  }
}

table_family <- function(data, gamma) {
  n <- nrow(data)
  code_length <- function(columns) {
    counts <- if (length(columns) > 0L) table(data[columns]) else n
    alpha <- length(counts) / n
    root <- (1 + sqrt(1 + 4 / alpha)) / 2
    regret <- n * (log(alpha) + (alpha + 2) * log(root) - 1 / root) - log(root + 2 / alpha) / 2
    surcharge <- length(counts) * alpha / (1 + alpha)
    regret + surcharge - sum(counts[counts > 0] * log(counts[counts > 0]))
  }
  function(node, parents) {
    2 * (code_length(c(parents, node)) - code_length(parents)) +
      sum(parent_prices(seq_along(parents), ncol(data), gamma))
  }
}

# The score of a learned diagram's first member.
member_score <- function(dag, family) {
  member <- redirected(dag_fields(dag), "member", NULL)
  sum(vapply(seq_along(dag$nodes), function(j) family(j, member$from[member$to == j]), 0))
}
