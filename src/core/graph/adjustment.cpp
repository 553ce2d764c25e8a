#include "core/graph/adjustment.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/graph/members.h"
#include "core/graph/relatives.h"
#include "core/graph/separation.h"

namespace condep {
namespace {

MixedGraph without_arcs(const MixedGraph& graph, const NodeFlags& from, const NodeFlags& to,
                        Control& control) {
  std::vector<Edge> edges = graph.edges();
  const auto is_cut = [&](const Edge& edge) {
    return edge.is_directed() && from[edge.from] && to[edge.to];
  };
  edges.erase(std::remove_if(edges.begin(), edges.end(), is_cut), edges.end());
  return MixedGraph::acyclic(graph.size(), edges, control);
}

NodeSet joined(NodeSet nodes, const NodeSet& others) {
  nodes.insert(nodes.end(), others.begin(), others.end());
  return nodes;
}

}  // namespace

int deciding_edge(const Pdag* pdag, const NodeSet& x, const NodeSet& y, Effect effect,
                  Control& control) {
  if (pdag == nullptr) return kNoEdge;
  return effect == Effect::kTotal ? edge_deciding_total(*pdag, x, y, control)
                                  : edge_deciding_direct(*pdag, x, y);
}

NodeFlags causal_nodes(const MixedGraph& graph, const NodeSet& x, const NodeSet& y) {
  NodeFlags causal = ancestors(graph, y, x);
  const NodeFlags affected = descendants(graph, x);
  for (int node = 0; node < graph.size(); ++node) causal[node] = causal[node] && affected[node];
  return causal;
}

Adjustment::Adjustment(const MixedGraph& graph, NodeSet x, NodeSet y, Effect effect,
                       Control& control, const Pdag* pdag)
    : graph_(graph),
      x_(std::move(x)),
      y_(std::move(y)),
      causal_(effect == Effect::kTotal ? causal_nodes(graph, x_, y_) : flags_of(y_, graph.size())),
      forbidden_(descendants(graph, nodes_of(causal_))),
      back_door_graph_(without_arcs(graph, flags_of(x_, graph.size()), causal_, control)) {
  if (pdag == nullptr) return;
  possible_ancestors_ = nodes_of(possible_lineage(*pdag, joined(x_, y_), Step::kBackward, control));
  if (effect == Effect::kDirect) forbidden_ = possible_lineage(*pdag, y_, Step::kForward, control);
}

bool Adjustment::is_valid(const NodeSet& set) const {
  return !has_forbidden(set) && d_separated(back_door_graph_, {x_, y_, set});
}

SetList Adjustment::minimal(const NodeSet& included, const NodeSet& excluded, std::size_t max_sets,
                            Control& control) const {
  if (has_forbidden(included)) return {};
  SetList list = minimal_separators(back_door_graph_, {x_, y_, included}, allowed(excluded),
                                    max_sets, control);
  for (NodeSet& set : list.sets) {
    set = joined(std::move(set), included);
    std::sort(set.begin(), set.end());
  }
  return list;
}

bool Adjustment::has_forbidden(const NodeSet& set) const {
  return std::any_of(set.begin(), set.end(), [&](int node) { return is_forbidden(node); });
}

NodeFlags Adjustment::allowed(const NodeSet& excluded) const {
  NodeFlags allowed = forbidden_;
  allowed.flip();
  for (const int node : joined(joined(x_, y_), excluded)) allowed[node] = false;
  return allowed;
}

std::optional<NodeSet> Adjustment::canonical(const NodeSet& included,
                                             const NodeSet& excluded) const {
  const NodeSet ends = joined(joined(x_, y_), included);
  if (!possible_ancestors_.empty()) {
    const NodeFlags wide = ancestors(graph_, joined(ends, possible_ancestors_));
    if (std::optional<NodeSet> set = if_valid(wide, included, excluded)) return set;
  }
  return if_valid(ancestors(graph_, ends), included, excluded);
}

std::optional<NodeSet> Adjustment::optimal(const NodeSet& included, const NodeSet& excluded) const {
  const NodeFlags parents = adjacent(graph_, joined(nodes_of(causal_), y_), Step::kBackward);
  std::optional<NodeSet> set = if_valid(parents, included, excluded);
  return set ? set : canonical(included, excluded);
}

std::optional<NodeSet> Adjustment::if_valid(NodeFlags set, const NodeSet& included,
                                            const NodeSet& excluded) const {
  const NodeFlags is_allowed = allowed(excluded);
  for (int node = 0; node < graph_.size(); ++node) set[node] = set[node] && is_allowed[node];
  for (const int node : included) set[node] = true;
  NodeSet nodes = nodes_of(set);
  if (!is_valid(nodes)) return std::nullopt;
  return nodes;
}

}  // namespace condep
