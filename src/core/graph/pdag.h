#pragma once

#include <optional>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// A partly directed graph. It stands for its members: the DAGs that direct its undirected edges
/// without a cycle or a new collider, which are all Markov equivalent. A bidirected edge counts as
/// a hidden parent of its two ends.
class Pdag {
 public:
  /// A directed or undirected edge at a node: its other end, and its position in edges().
  struct Link {
    int node;
    int edge;
  };

  /// `ranks` orders the nodes wherever there is a choice; by default their numbers do. Throws
  /// Failure("repeated_edge") if a pair has two links.
  Pdag(int size, std::vector<Edge> edges, NodeSet ranks = {});

  int size() const { return static_cast<int>(links_.size()); }
  int rank_of(int node) const { return ranks_[node]; }
  /// In the order given. An edge that gets a direction may have its ends swapped.
  const std::vector<Edge>& edges() const { return edges_; }
  /// Sorted by their other ends.
  const std::vector<Link>& links(int node) const { return links_[node]; }
  /// How `link` leads away from its node.
  Step step_of(const Link& link) const;
  std::optional<Step> step(int from, int to) const;

  /// Directs every edge on which the members agree, by the four rules of Meek (1995).
  void close(Control& control);
  /// Of a closed graph, keeps the members in which the undirected `link` leads away from its node,
  /// and closes it again.
  void direct(const Link& link, Control& control);

  /// The edges of one member (Dor and Tarsi 1992), in which `early` has only the ancestors that it
  /// has in every member. If there is no member, this throws Failure("no_member") with the
  /// positions of undirected edges that are in the way.
  std::vector<Edge> member(Control& control, const NodeSet& early = {}) const;

 private:
  bool must_point(int from, int to) const;
  bool can_be_sink(int node, const NodeFlags& is_left) const;
  void point(const Link& link);
  void close_from(NodeSet heads, Control& control);

  std::vector<Edge> edges_;
  NodeSet ranks_;
  std::vector<std::vector<Link>> links_;
  std::vector<NodeSet> parents_;
  std::vector<NodeSet> spouses_;
};

/// `edges` in the same order, with a direction for each that Meek's rules force.
std::vector<Edge> close_under_meek(int size, std::vector<Edge> edges, Control& control);

}  // namespace condep
