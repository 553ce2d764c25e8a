#pragma once

// Markov equivalence of DAGs. `edges` has no bidirected edge, no repeat and no cycle.

#include <cstddef>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// For each edge, whether some equivalent DAG has it the other way round (Chickering 1995).
std::vector<bool> reversible_edges(int size, const std::vector<Edge>& edges, Control& control);

/// Up to `count` DAGs of the class, each as the positions of the edges that it reverses. The DAG
/// itself comes first, and those that reverse fewer edges before those that reverse more.
std::vector<std::vector<int>> equivalent_dags(int size, const std::vector<Edge>& edges,
                                              std::size_t count, Control& control);

}  // namespace condep
