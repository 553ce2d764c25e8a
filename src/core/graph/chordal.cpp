#include "core/graph/chordal.h"

#include <queue>
#include <utility>

namespace condep {

CardinalityOrder maximum_cardinality_order(const UndirectedGraph& graph) {
  CardinalityOrder order;
  order.earlier_neighbours.resize(graph.size());
  std::vector<bool> placed(graph.size(), false);
  std::priority_queue<std::pair<std::size_t, int>> queue;  // (earlier neighbours, -node)
  for (int node = 0; node < graph.size(); ++node) queue.emplace(0, -node);
  while (!queue.empty()) {
    const int node = -queue.top().second;
    queue.pop();
    if (placed[node]) continue;
    placed[node] = true;
    order.nodes.push_back(node);
    const std::vector<int>& earlier = order.earlier_neighbours[node];
    // It is enough that the last of them is joined to the rest, which were checked in its turn.
    for (std::size_t k = 0; order.perfect && k + 1 < earlier.size(); ++k) {
      order.perfect = graph.has_edge(earlier[k], earlier.back());
    }
    for (const int other : graph.neighbours(node)) {
      if (placed[other]) continue;
      order.earlier_neighbours[other].push_back(node);
      queue.emplace(order.earlier_neighbours[other].size(), -other);
    }
  }
  return order;
}

}  // namespace condep
