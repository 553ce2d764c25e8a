#pragma once

// Markov equivalence of DAGs. Every edge is directed, and none comes twice.

#include <cstddef>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/graph/pdag.h"
#include "core/support/control.h"

namespace condep {

/// `edges` are those of `graph`, in any order. Each that some equivalent DAG has the other way
/// round becomes undirected (Chickering 1995).
std::vector<Edge> cpdag_of(const MixedGraph& graph, std::vector<Edge> edges, Control& control);

/// `same_node` has, for each node of `graph`, its number in `other`, which has as many.
bool are_equivalent(const MixedGraph& graph, const MixedGraph& other, const NodeSet& same_node,
                    Control& control);

/// Up to `count` DAGs of the class that are members of `pdag`, if there is one, each as the
/// positions of the `edges` that it reverses. The DAG itself comes first, and those that reverse
/// fewer edges before those that reverse more.
std::vector<std::vector<int>> equivalent_dags(int size, const std::vector<Edge>& edges,
                                              const Pdag* pdag, std::size_t count,
                                              Control& control);

}  // namespace condep
