#include "core/graph/equivalence.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/graph/list_size.h"

namespace condep {
namespace {

constexpr int kNobody = -1;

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

/// The node whose parents are the parents of `node` that have compelled edges to it, or kNobody,
/// from those of the nodes before it.
int compelled_source(const MixedGraph& graph, int node, const NodeSet& earlier) {
  const Neighbours parents = graph.parents(node);
  int latest = kNobody;
  for (const int parent : parents) {
    if (latest == kNobody || graph.rank_of(parent) > graph.rank_of(latest)) latest = parent;
  }
  if (latest == kNobody) return kNobody;
  if (has_parents_beyond(graph, node, latest)) return node;
  if (earlier[latest] == kNobody) return kNobody;
  for (const int inherited : graph.parents(earlier[latest])) {
    if (!parents.contains(inherited)) return node;
  }
  return earlier[latest];
}

NodeSet compelled_sources(const MixedGraph& graph, Control& control) {
  NodeSet sources(graph.size());
  for (int rank = 0; rank < graph.size(); ++rank) {
    if ((rank + 1) % kItemsBetweenChecks == 0) control.check();
    sources[graph.node_at(rank)] = compelled_source(graph, graph.node_at(rank), sources);
  }
  return sources;
}

bool is_reversible(const MixedGraph& graph, const NodeSet& sources, const Edge& edge) {
  const int source = sources[edge.to];
  return source != edge.to && (source == kNobody || !graph.parents(source).contains(edge.from));
}

}  // namespace

std::vector<Edge> cpdag_of(const MixedGraph& graph, std::vector<Edge> edges, Control& control) {
  const NodeSet sources = compelled_sources(graph, control);
  for (Edge& edge : edges) {
    if (is_reversible(graph, sources, edge)) edge.at_to = Mark::kTail;
  }
  return edges;
}

bool are_equivalent(const MixedGraph& graph, const MixedGraph& other, const NodeSet& same_node,
                    Control& control) {
  if (graph.extent() != other.extent()) return false;
  const NodeSet sources = compelled_sources(graph, control);
  const NodeSet other_sources = compelled_sources(other, control);
  for (int node = 0; node < graph.size(); ++node) {
    if ((node + 1) % kItemsBetweenChecks == 0) control.check();
    for (const int parent : graph.parents(node)) {
      const bool reversible = is_reversible(graph, sources, {parent, node});
      Edge twin{same_node[parent], same_node[node]};
      if (reversible && !other.parents(twin.to).contains(twin.from)) std::swap(twin.from, twin.to);
      if (!other.parents(twin.to).contains(twin.from)) return false;
      if (is_reversible(other, other_sources, twin) != reversible) return false;
    }
  }
  return true;
}

// Any DAG of the class is reached by reversing, one covered edge at a time, just the edges on which
// it differs (Chickering 1995, theorem 2). So a breadth-first search never needs to undo a step.
std::vector<std::vector<int>> equivalent_dags(int size, const std::vector<Edge>& edges,
                                              const Pdag* pdag, std::size_t count,
                                              Control& control) {
  std::vector<std::vector<int>> found(1);
  std::set<std::vector<int>> seen;
  ListSize list_size;
  Progress progress(control, "Listing DAGs", 0);
  for (std::size_t next = 0; next < found.size() && found.size() < count; ++next) {
    const std::vector<int> reversed = found[next];
    std::vector<Edge> oriented = edges;
    for (const int edge : reversed) std::swap(oriented[edge].from, oriented[edge].to);
    const MixedGraph graph = MixedGraph::acyclic(size, oriented, control);

    for (int edge = 0; edge < static_cast<int>(edges.size()) && found.size() < count; ++edge) {
      if (pdag != nullptr && !pdag->edges()[edge].is_undirected()) continue;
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
