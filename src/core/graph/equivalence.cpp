#include "core/graph/equivalence.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/graph/list_size.h"

namespace condep {
namespace {

bool has_parents_beyond(const MixedGraph& graph, int child, int parent) {
  for (const int other : graph.parents(child)) {
    if (other != parent && !graph.parents(parent).contains(other)) return true;
  }
  return false;
}

/// Reversing an edge keeps the class exactly when its ends have the same other parents.
bool is_covered(const MixedGraph& graph, const Edge& edge) {
  return graph.parents(edge.to).size() == graph.parents(edge.from).size() + 1 &&
         !has_parents_beyond(graph, edge.to, edge.from);
}

/// The parents of `node` whose edges to it are compelled, from those of the nodes before it.
NodeSet compelled_parents(const MixedGraph& graph, int node, const std::vector<NodeSet>& earlier) {
  NodeSet parents = graph.parents(node).to_set();
  if (parents.empty()) return parents;
  const int latest = *std::max_element(parents.begin(), parents.end(), [&](int a, int b) {
    return graph.rank_of(a) < graph.rank_of(b);
  });
  const NodeSet& inherited = earlier[latest];
  const bool all_compelled =
      !std::includes(parents.begin(), parents.end(), inherited.begin(), inherited.end()) ||
      has_parents_beyond(graph, node, latest);
  return all_compelled ? parents : inherited;
}

}  // namespace

std::vector<bool> reversible_edges(int size, const std::vector<Edge>& edges, Control& control) {
  const MixedGraph graph = MixedGraph::acyclic(size, edges);
  std::vector<NodeSet> compelled(size);
  for (int rank = 0; rank < size; ++rank) {
    control.check();
    compelled[graph.node_at(rank)] = compelled_parents(graph, graph.node_at(rank), compelled);
  }
  std::vector<bool> reversible;
  reversible.reserve(edges.size());
  for (const Edge& edge : edges) {
    const NodeSet& parents = compelled[edge.to];
    reversible.push_back(!std::binary_search(parents.begin(), parents.end(), edge.from));
  }
  return reversible;
}

// Any DAG of the class is reached by reversing, one covered edge at a time, just the edges on which
// it differs (Chickering 1995, theorem 2). So a breadth-first search never needs to undo a step.
std::vector<std::vector<int>> equivalent_dags(int size, const std::vector<Edge>& edges,
                                              std::size_t count, Control& control) {
  std::vector<std::vector<int>> found(1);
  std::set<std::vector<int>> seen;
  ListSize list_size;
  Progress progress(control, "Listing DAGs", 0);
  for (std::size_t next = 0; next < found.size() && found.size() < count; ++next) {
    const std::vector<int> reversed = found[next];
    std::vector<Edge> oriented = edges;
    for (const int edge : reversed) std::swap(oriented[edge].from, oriented[edge].to);
    const MixedGraph graph = MixedGraph::acyclic(size, oriented);

    for (int edge = 0; edge < static_cast<int>(edges.size()) && found.size() < count; ++edge) {
      if (oriented[edge].from != edges[edge].from || !is_covered(graph, edges[edge])) continue;
      std::vector<int> more = reversed;
      more.insert(std::upper_bound(more.begin(), more.end(), edge), edge);
      if (!seen.insert(more).second) continue;
      list_size.add(std::max<std::size_t>(size, edges.size()));
      found.push_back(std::move(more));
    }
    progress.advance();
  }
  return found;
}

}  // namespace condep
