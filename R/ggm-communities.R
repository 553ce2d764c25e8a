#' Which variables belong together?
#'
#' Splits a fitted graph into communities: sets of variables with strong edges among them and weak
#' ones to the rest.
#'
#' It is the split with the highest modularity among ten runs of igraph's Louvain method, with the
#' strength of each edge (its absolute partial correlation) as its weight. Signs play no part, so
#' reversing a scale changes nothing. The runs have a seed of their own: the same fit always has the
#' same communities, and your random numbers are left alone.
#'
#' @param fit A [condep_ggm], or a result of [mgm_select()].
#' @returns A data frame with a row for each `node` and its `community`, a factor numbered from the
#'   largest. It is `NA` for a variable without an edge. Pass the table as `groups` to
#'   [plot()][plot.condep_ggm] for colours, or to [node_table()][condep_ggm] for bridges.
#' @references Blondel, Guillaume, Lambiotte and Lefebvre (2008). Fast unfolding of communities in
#'   large networks. *Journal of Statistical Mechanics*, P10008.
#' @examples
#' fit <- ggm_select(Harman74.cor$cov, n = Harman74.cor$n.obs)
#' communities <- ggm_communities(fit)
#' split(communities$node, communities$community)
#' plot(fit, groups = communities)
#' node_table(fit, groups = communities)
#' @export
ggm_communities <- function(fit) {
  if (!inherits(fit, "condep_mgm")) check_fit(fit)
  nodes <- node_table(fit)$node
  edges <- edge_table(fit)
  edges$weight <- signif(abs(edges[["pcor"]] %||% edges[["strength"]]), 6L)
  edges <- rows_of(edges, edges$weight > 0)
  # In the order of their names, so that the order of the columns plays no part.
  linked <- sort(as_utf8(unique(c(edges$from, edges$to))), method = "radix")
  from <- match(as_utf8(edges$from), linked)
  to <- match(as_utf8(edges$to), linked)
  edges <- list(from = pmin(from, to), to = pmax(from, to), weight = edges$weight)
  edges <- rows_of(edges, order(edges$from, edges$to))
  found <- if (length(linked) > 0L) best_communities(linked, edges)
  found <- match(found, unique(found))
  by_size <- order(-tabulate(found, max(found, 0L)))
  community <- factor(match(found, by_size)[match(as_utf8(nodes), linked)], seq_along(by_size))
  new_table(list(node = nodes, community = community))
}

louvain_runs <- 10L

best_communities <- function(nodes, edges) {
  graph <- new_igraph(list(name = nodes), rbind(edges$from, edges$to), list())
  # Where there is no seed yet, withr would not bring back the kind of generator.
  withr::local_preserve_seed()
  kind <- RNGkind()[1L]
  withr::defer(RNGkind(kind))
  set.seed(1L, "Mersenne-Twister")
  runs <- lapply(seq_len(louvain_runs), function(run) {
    igraph::cluster_louvain(graph, weights = edges$weight)$membership
  })
  runs[[which.max(vapply(runs, igraph::modularity, 0, x = graph, weights = edges$weight))]]
}

# For each of `size` nodes, the sum of the `values` of its `edges`.
node_sums <- function(values, edges, size) {
  c(rowsum(c(values, values, numeric(size)), c(edges, seq_len(size))))
}

# Whether each edge joins two groups. `group` has each node's, or NA.
is_bridge <- function(edges, group) {
  group <- as.integer(group)
  (group[edges[, 1L]] != group[edges[, 2L]]) %in% TRUE
}

# The columns of a node_table() on the edges between `groups`; NULL without groups. The `values` of
# the `edges`, which are pairs of positions, are signed.
bridge_columns <- function(groups, variables, edges, values, call = parent.frame()) {
  if (is.null(groups)) {
    return(NULL)
  }
  group <- node_groups(groups, variables, call)
  values <- values * is_bridge(edges, group)
  sums <- list(bridge_strength = abs(values), bridge_influence = values)
  lapply(sums, function(each) replace(node_sums(each, edges, length(group)), is.na(group), NA))
}
