# igraph takes a second or more to index this many edges, and reports no progress.
max_silent_edges <- 2e6

# The igraph that a result is converted to. `nodes` and `edges` are lists of attributes, the first
# with `name`. `ends` has the positions of both ends of each edge in turn.
new_igraph <- function(nodes, ends, edges, directed = FALSE) {
  size <- length(nodes$name)
  count <- length(ends) / 2
  if (count > max_silent_edges) {
    show_progress(run_control(frame = environment()), "Making the igraph", 0, 0)
  }
  # Adding vertices or edges would copy and index the whole graph again. Without an `index`, igraph
  # makes a vertex or edge sequence, which costs more than the graph.
  graph <- igraph::make_graph(as.vector(ends), n = size, directed = directed)
  for (name in if (size > 0L) names(nodes)) {
    graph <- igraph::set_vertex_attr(graph, name, seq_len(size), nodes[[name]])
  }
  for (name in if (count > 0L) names(edges)) {
    graph <- igraph::set_edge_attr(graph, name, seq_len(count), edges[[name]])
  }
  graph
}
