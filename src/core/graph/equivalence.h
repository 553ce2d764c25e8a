#pragma once

// Markov equivalence of DAGs. `edges` has no bidirected edge, no repeat and no cycle.

#include <cstddef>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// The edges, and then the reverse of each that some equivalent DAG has the other way round
/// (Chickering 1995).
struct Cpdag {
  std::vector<Edge> arcs;
  std::vector<bool> reversible;
};

Cpdag cpdag_of(int size, const std::vector<Edge>& edges, Control& control);

bool are_equivalent(int size, const std::vector<Edge>& edges, const std::vector<Edge>& others,
                    Control& control);

/// Up to `count` DAGs of the class, each as the positions of the edges that it reverses. The DAG
/// itself comes first, and those that reverse fewer edges before those that reverse more.
std::vector<std::vector<int>> equivalent_dags(int size, const std::vector<Edge>& edges,
                                              std::size_t count, Control& control);

}  // namespace condep
