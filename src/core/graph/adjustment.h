#pragma once

#include <cstddef>
#include <optional>

#include "core/graph/mixed_graph.h"
#include "core/graph/pdag.h"
#include "core/graph/separators.h"
#include "core/support/control.h"

namespace condep {

enum class Effect { kTotal, kDirect };

/// Which sets, when adjusted for, give the effect of x on y. A set is valid if it has no forbidden
/// node and separates x from y in the back-door graph: the adjustment criterion of Shpitser,
/// VanderWeele and Robins (2010), or for a direct effect Pearl's single-door criterion.
class Adjustment {
 public:
  /// `graph` must outlive this object. If it is a member of a closed `pdag` whose members agree on
  /// the effect, the sets are those that are valid in all of them.
  Adjustment(const MixedGraph& graph, NodeSet x, NodeSet y, Effect effect, Control& control,
             const Pdag* pdag = nullptr);

  /// Whether `node` lies on a path that carries the effect. Those of x do not count.
  bool is_causal(int node) const { return causal_[node]; }
  /// Whether `node` is such a node or descends from one.
  bool is_forbidden(int node) const { return forbidden_[node]; }
  /// The graph without the first edge of each path that carries the effect.
  const MixedGraph& back_door_graph() const { return back_door_graph_; }

  bool is_valid(const NodeSet& set) const;

  /// The valid sets that hold all of `included`, none of `excluded`, and nothing else to spare.
  SetList minimal(const NodeSet& included, const NodeSet& excluded, std::size_t max_sets,
                  Control& control) const;

  /// `included` and the allowed ancestors of x, y and them. This set is valid if any is (van der
  /// Zander, Liskiewicz and Textor 2019). Of a Pdag it has the ancestors in any member.
  std::optional<NodeSet> canonical(const NodeSet& included, const NodeSet& excluded) const;

  /// `included` and the allowed parents of y and of the causal nodes: the set whose estimate varies
  /// least (Henckel, Perkovic and Maathuis 2022). It can fail under hidden confounding or if y
  /// is an ancestor of x, and the canonical set then stands in.
  std::optional<NodeSet> optimal(const NodeSet& included, const NodeSet& excluded) const;

 private:
  bool has_forbidden(const NodeSet& set) const;
  NodeFlags allowed(const NodeSet& excluded) const;
  std::optional<NodeSet> if_valid(NodeFlags set, const NodeSet& included,
                                  const NodeSet& excluded) const;

  const MixedGraph& graph_;
  NodeSet x_;
  NodeSet y_;
  NodeFlags causal_;
  NodeFlags forbidden_;
  MixedGraph back_door_graph_;
  /// The ancestors of x and y in any member. Empty without a Pdag.
  NodeSet possible_ancestors_;
};

/// The position of an undirected edge on which the effect depends, or kNoEdge if the members agree
/// on it or there is no `pdag`. Where they differ, no set and no instrument serves for all.
int deciding_edge(const Pdag* pdag, const NodeSet& x, const NodeSet& y, Effect effect,
                  Control& control);

/// The nodes on directed paths that go from x to y and do not come back to x, less x.
NodeFlags causal_nodes(const MixedGraph& graph, const NodeSet& x, const NodeSet& y);

}  // namespace condep
