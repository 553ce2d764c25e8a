# Partly directed graphs by brute force. One is a small_graph() with the flags `undirected`.

small_pdag <- function(graph) {
  arrows <- ifelse(graph$undirected, "--", c("->", "<->")[graph$bidirected + 1])
  as_dag(
    c(letters[seq_len(graph$size)], paste(letters[graph$from], arrows, letters[graph$to])),
    latent = letters[graph$latent]
  )
}

# Mostly with few colliders, so that directions stay open, and with some of these known.
random_pdag <- function(size, bidirected = 0, latent = 0) {
  graph <- random_graph(size, runif(1, 0.3, 0.8), bidirected, latent)
  ends <- paste(graph$from, graph$to)
  arrows <- paste(graph$from, graph$to)[!graph$bidirected]
  is_collider <- vapply(seq_along(ends), function(i) {
    others <- setdiff(graph$from[graph$to == graph$to[i] & !graph$bidirected], graph$from[i])
    !all(paste(others, graph$from[i]) %in% arrows | paste(graph$from[i], others) %in% arrows)
  }, NA)
  chance <- ifelse(is_collider, 0.05, 0.85)
  graph$undirected <- !graph$bidirected & runif(length(ends)) < chance
  graph$undirected[cumsum(graph$undirected) > 7] <- FALSE
  graph
}

# Each way to direct the edges that makes no cycle and no new collider.
every_member <- function(graph) {
  open <- which(graph$undirected)
  joined <- diag(graph$size) > 0
  joined[cbind(c(graph$from, graph$to), c(graph$to, graph$from))[!graph$bidirected, ]] <- TRUE
  members <- lapply(subsets_of(seq_along(open)), function(bits) {
    turned <- open[members_of(bits)]
    member <- graph
    member$from[turned] <- graph$to[turned]
    member$to[turned] <- graph$from[turned]
    collides <- vapply(open, function(i) {
      head <- member$to[i]
      parents <- member$from[member$to == head & !member$bidirected]
      is_hidden <- member$bidirected & (member$from == head | member$to == head)
      spouses <- (member$from + member$to - head)[is_hidden]
      !all(joined[member$from[i], parents], spouses == member$from[i])
    }, NA)
    if (!any(collides, diag(leads_to(member)))) member
  })
  Filter(Negate(is.null), members)
}

# Calls `check(graph, dag, members)` on random graphs that have members, and joins what it returns.
pdag_faults <- function(count, check, sizes = 4:6, ...) {
  faults <- replicate(count, simplify = FALSE, {
    repeat {
      graph <- random_pdag(sample(sizes, 1), ...)
      members <- if (any(graph$undirected)) every_member(graph)
      if (length(members) > 1L) break
    }
    dag <- small_pdag(graph)
    agrees <- check(graph, dag, members)
    paste(names(agrees)[!agrees], "in", toString(edges_of(dag)), recycle0 = TRUE)
  })
  as.character(unlist(faults))
}

relatives_in <- function(graph, x, relation) {
  steps <- matrix(FALSE, graph$size, graph$size)
  steps[cbind(graph$from, graph$to)[!graph$bidirected, , drop = FALSE]] <- TRUE
  if (relation %in% c("ancestors", "descendants")) steps <- leads_to(graph)
  if (relation %in% c("parents", "ancestors")) steps <- t(steps)
  setdiff(which(colSums(steps[x, , drop = FALSE]) > 0), x)
}

# A covariance matrix that is generic for the graph. Each <-> is a hidden parent.
generic_covariance <- function(graph) {
  slopes <- noise <- matrix(0, graph$size, graph$size)
  ends <- cbind(graph$from, graph$to)
  slopes[ends[!graph$bidirected, , drop = FALSE]] <- runif(sum(!graph$bidirected), 0.3, 1)
  noise[ends[graph$bidirected, , drop = FALSE]] <- runif(sum(graph$bidirected), 0.1, 0.2)
  spread <- solve(diag(graph$size) - slopes)
  t(spread) %*% (diag(graph$size) + noise + t(noise)) %*% spread
}

# The slopes of each node on its parents, from row to column.
member_slopes <- function(member, covariance) {
  slopes <- 0 * covariance
  for (node in unique(member$to)) {
    parents <- member$from[member$to == node]
    slopes[parents, node] <- solve(covariance[parents, parents], covariance[parents, node])
  }
  slopes
}
