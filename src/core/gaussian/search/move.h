#pragma once

#include <vector>

#include "core/graph/undirected.h"

namespace condep {

/// One edge added or dropped.
struct Move {
  Pair edge;
  bool adds;
};

/// A move that may improve a score.
struct Candidate {
  Move move;
  /// A guess at the edge's chi-square statistic, usually within a factor of two.
  double statistic;
  /// The improvement in the score, if that guess is right.
  double promise;
};

inline UndirectedGraph moved(UndirectedGraph graph, const std::vector<Move>& moves) {
  for (const auto& [edge, adds] : moves) {
    if (adds) {
      graph.add_edge(edge.from, edge.to);
    } else {
      graph.remove_edge(edge.from, edge.to);
    }
  }
  return graph;
}

}  // namespace condep
