#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/graph/separation.h"
#include "core/support/control.h"

namespace condep {

struct SetList {
  std::vector<NodeSet> sets;
  /// False if there are more.
  bool complete = true;
};

/// The minimal sets of `allowed` nodes that, with the given ones, separate x from y; smallest
/// first, and without the given nodes. The time from one set to the next is polynomial (Takata
/// 2010; van der Zander, Liskiewicz and Textor 2019).
SetList minimal_separators(const MixedGraph& graph, const Question& question,
                           const NodeFlags& allowed, std::size_t max_sets, Control& control);

/// For each of `others`, the minimal separator from `node` that lies nearest to `node`, if any.
/// The `given` nodes are added to each in the test, and are not listed.
std::vector<std::optional<NodeSet>> nearest_separators(const MixedGraph& graph, int node,
                                                       const NodeSet& others, const NodeSet& given,
                                                       const NodeFlags& allowed, Control& control);

/// Node y is independent of each x[i] given sets[set_of[i]].
struct Independences {
  int y = 0;
  NodeSet x;
  std::vector<int> set_of;
  std::vector<NodeSet> sets;
};

/// For each node in topological order, the earlier nodes that can be separated from it, with the
/// minimal separator nearest to it. Selected nodes are always given. They and the latent nodes are
/// in no pair and in no set.
std::vector<Independences> implied_independences(const MixedGraph& graph, const NodeSet& latent,
                                                 const NodeSet& selected, Control& control);

}  // namespace condep
