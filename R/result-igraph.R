# The igraph that a result is converted to. `nodes` and `edges` are lists of attributes, the first
# with `name`. `ends` has the positions of both ends of each edge in turn.
new_igraph <- function(nodes, ends, edges, directed = FALSE) {
  graph <- igraph::make_empty_graph(n = 0, directed = directed)
  graph <- igraph::add_vertices(graph, length(nodes$name), attr = nodes)
  igraph::add_edges(graph, as.vector(ends), attr = edges)
}
