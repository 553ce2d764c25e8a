#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace condep {

class Control;

/// Asking the clock for every node or edge would cost as much as the work on them.
inline constexpr std::size_t kItemsBetweenChecks = 4096;

using NodeSet = std::vector<int>;

/// The end of an edge at a node.
enum class Mark : unsigned char { kTail, kHead };

/// from -> to, unless the marks make it from <-> to or from -- to.
struct Edge {
  int from;
  int to;
  Mark at_from = Mark::kTail;
  Mark at_to = Mark::kHead;

  bool is_directed() const { return at_from != at_to; }
  bool is_bidirected() const { return at_from == Mark::kHead && at_to == Mark::kHead; }
  bool is_undirected() const { return at_from == Mark::kTail && at_to == Mark::kTail; }
  int arrowheads() const { return int{at_from == Mark::kHead} + int{at_to == Mark::kHead}; }
};

/// A way along an edge: to a parent, over a bidirected edge to a spouse, to a child, or over an
/// undirected edge.
enum class Step : unsigned char { kBackward, kBidirected, kForward, kUndirected };
inline constexpr std::array kSteps{Step::kBackward, Step::kBidirected, Step::kForward,
                                   Step::kUndirected};

constexpr Step step_between(Mark leaving, Mark arriving) {
  if (leaving == Mark::kHead) return arriving == Mark::kHead ? Step::kBidirected : Step::kBackward;
  return arriving == Mark::kHead ? Step::kForward : Step::kUndirected;
}

constexpr Mark mark_leaving(Step step) {
  return step == Step::kBackward || step == Step::kBidirected ? Mark::kHead : Mark::kTail;
}

constexpr Mark mark_arriving(Step step) {
  return step == Step::kForward || step == Step::kBidirected ? Mark::kHead : Mark::kTail;
}

/// Whether a walk that arrives by `in` and leaves by `step` has two arrowheads at the node.
constexpr bool is_collider(Mark in, Step step) {
  return in == Mark::kHead && mark_leaving(step) == Mark::kHead;
}

/// Numbers the pairs of a node and a step, for tables with an entry for each.
constexpr std::size_t slot_of(int node, Step step) {
  return kSteps.size() * node + static_cast<std::size_t>(step);
}

/// The nodes that one kind of step leads to from a node, in increasing order.
class Neighbours {
 public:
  Neighbours(const int* first, const int* last) : first_(first), last_(last) {}
  const int* begin() const { return first_; }
  const int* end() const { return last_; }
  int size() const { return static_cast<int>(last_ - first_); }
  bool empty() const { return first_ == last_; }
  bool contains(int node) const { return std::binary_search(first_, last_, node); }
  NodeSet to_set() const { return {first_, last_}; }

 private:
  const int* first_;
  const int* last_;
};

/// Directed, bidirected and undirected edges on the nodes 0..size-1, without a directed cycle.
class MixedGraph {
 public:
  /// Throws Failure("cycle") with the nodes of a directed cycle, or Failure("loop") with a node
  /// that another kind of edge joins to itself.
  static MixedGraph acyclic(int size, const std::vector<Edge>& edges, Control& control);

  int size() const { return size_; }
  /// The number of nodes and edge ends, which is what a pass over the graph costs.
  std::size_t extent() const { return size_ + ends_.size(); }
  /// Whether it was made from a list with some edge twice, which only reachability allows for.
  bool has_repeats() const { return has_repeats_; }
  bool has_step(Step step) const { return has_step_[static_cast<int>(step)]; }

  Neighbours neighbours(int node, Step step) const {
    const std::size_t list = slot_of(node, step);
    return {ends_.data() + starts_[list], ends_.data() + starts_[list + 1]};
  }
  Neighbours parents(int node) const { return neighbours(node, Step::kBackward); }
  Neighbours spouses(int node) const { return neighbours(node, Step::kBidirected); }
  Neighbours children(int node) const { return neighbours(node, Step::kForward); }

  /// A topological order, which is 0, 1, 2, ... if that is one.
  int node_at(int rank) const { return order_[rank]; }
  int rank_of(int node) const { return ranks_[node]; }

  /// Every edge once, sorted by `from`.
  std::vector<Edge> edges() const;

 private:
  MixedGraph(int size, const std::vector<Edge>& edges, Control& control);

  int size_;
  bool has_repeats_ = false;
  std::array<bool, kSteps.size()> has_step_{};
  /// Where in `ends_` the neighbours of each slot_of() begin.
  std::vector<int> starts_;
  NodeSet ends_;
  NodeSet order_;
  std::vector<int> ranks_;
};

/// Whether each node is in a set.
using NodeFlags = std::vector<bool>;

NodeFlags flags_of(const NodeSet& nodes, int size);
NodeSet nodes_of(const NodeFlags& flags);

}  // namespace condep
