#pragma once

// What the members of a closed Pdag agree on, and on which edge the rest depends.

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/graph/pdag.h"
#include "core/support/control.h"

namespace condep {

inline constexpr int kNoEdge = -1;

/// The DAGs that a diagram stands for.
struct Members {
  /// One of them.
  MixedGraph graph;
  /// If the diagram has undirected edges: its closed form, and the edges of `graph` in its order.
  std::unique_ptr<Pdag> pdag;
  std::vector<Edge> edges;
};

/// Choices go by `key_of` each node, so that none depends on how the nodes are numbered. Throws
/// what MixedGraph::acyclic() and Pdag::member() do, or Failure("repeated_edge").
Members members_of(int size, std::vector<Edge> edges,
                   const std::function<std::string_view(int)>& key_of, Control& control);

/// The relatives of some nodes, which may themselves be `in_all`.
struct Relatives {
  NodeFlags in_all;
  /// For each node that is a relative in some members only, an undirected edge that has a say in
  /// that. kNoEdge for the others, and empty for a DAG.
  std::vector<int> depends_on;
};

/// The nodes one `step`, forward or backward, from `nodes`; for a `lineage`, any number of steps.
Relatives relatives_in_members(const Members& members, const NodeSet& nodes, Step step,
                               bool lineage, Control& control);

/// `nodes` and those that such steps reach in at least one member.
NodeFlags possible_lineage(const Pdag& pdag, const NodeSet& nodes, Step step, Control& control);

/// An undirected edge on which the total effect of x on y depends: one that starts a directed path
/// from x to y in some member (Perkovic 2020), or kNoEdge. It is that of the shortest such path, so
/// that splitting the members by it, again and again, gives each effect once (Guo and Perkovic
/// 2021).
int edge_deciding_total(const Pdag& pdag, const NodeSet& x, const NodeSet& y, Control& control);

/// Splits the members by such edges until those of each case agree on the effect of `x` on `y`. A
/// case lists its edges, each with its head. Beyond `most` cases the splitting stops.
std::vector<std::vector<Pdag::Link>> effect_cases(const Pdag& pdag, int x, int y, std::size_t most,
                                                  Control& control);

/// As edge_deciding_total() for the direct effect, which depends on all the parents of y.
int edge_deciding_direct(const Pdag& pdag, const NodeSet& x, const NodeSet& y);

}  // namespace condep
