# The igraph that a result is converted to. `nodes` and `edges` are lists of attributes, the first
# with `name`. `ends` has the positions of both ends of each edge in turn.
new_igraph <- function(nodes, ends, edges, directed = FALSE) {
  # Each change of the structure copies and indexes the whole graph, so there is only one.
  graph <- igraph::make_graph(as.vector(ends), n = length(nodes$name), directed = directed)
  graph <- igraph::`vertex.attributes<-`(graph, value = nodes)
  if (length(edges) == 0L || length(ends) == 0L) {
    return(graph)
  }
  igraph::`edge.attributes<-`(graph, value = edges)
}
