#pragma once

#include <vector>

#include "core/graph/undirected.h"

namespace condep {

struct CardinalityOrder {
  std::vector<int> nodes;
  /// By node: its neighbours that come before it, in the order of `nodes`.
  std::vector<std::vector<int>> earlier_neighbours;
  /// Whether each node's earlier neighbours are all joined, which holds iff the graph is chordal.
  bool perfect = true;
};

/// Maximum cardinality search (Tarjan and Yannakakis 1984): the next node is always one with the
/// most earlier neighbours.
CardinalityOrder maximum_cardinality_order(const UndirectedGraph& graph);

}  // namespace condep
