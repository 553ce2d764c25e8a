#' Which variables belong together?
#'
#' Splits a fitted graph into communities: sets of variables with strong edges among them and weak
#' ones to the rest.
#'
#' It is igraph's walktrap method, with the size of each edge as its weight. Signs play no part, so
#' reversing a scale changes nothing. The method draws no random numbers, and the same fit always
#' has the same communities.
#'
#' @param fit A [condep_ggm], or a result of [mgm_select()].
#' @returns A data frame with a row for each `node` and its `community`, a factor numbered from the
#'   largest. It is `NA` for a variable without an edge. Pass the table as `groups` to
#'   [plot()][plot.condep_ggm] for colours, or to [node_table()][condep_ggm] for bridges.
#' @references Pons and Latapy (2006). Computing communities in large networks using random walks.
#'   *Journal of Graph Algorithms and Applications* 10, 191--218.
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
  weights <- abs(edges[["pcor"]] %||% edges[["strength"]])
  edges <- rows_of(list(from = edges$from, to = edges$to, weight = weights), weights > 0)
  # In the order of their names, so that the order of the columns cannot settle a tie.
  linked <- sort(unique(c(edges$from, edges$to)), method = "radix")
  ends <- rbind(match(edges$from, linked), match(edges$to, linked))
  found <- if (length(linked) > 0L) {
    graph <- new_igraph(list(name = linked), ends, list())
    # igraph seeds R's generator if it has no seed yet.
    withr::with_preserve_seed(igraph::cluster_walktrap(graph, weights = edges$weight)$membership)
  }
  found <- match(found, unique(found))
  by_size <- order(-tabulate(found, max(found, 0L)))
  community <- factor(match(found, by_size)[match(nodes, linked)], seq_along(by_size))
  new_table(list(node = nodes, community = community))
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
