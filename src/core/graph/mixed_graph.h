#pragma once

#include <cstddef>
#include <vector>

namespace condep {

class Control;

/// Asking the clock for every node or edge would cost as much as the work on them.
inline constexpr std::size_t kItemsBetweenChecks = 4096;

using NodeSet = std::vector<int>;

/// from -> to, or from <-> to.
struct Edge {
  int from;
  int to;
  bool bidirected = false;
};

/// A way along an edge: to a parent, over a bidirected edge to a spouse, or to a child.
enum class Step : unsigned char { kBackward, kBidirected, kForward };
inline constexpr Step kSteps[] = {Step::kBackward, Step::kBidirected, Step::kForward};

/// The end of an edge at a node.
enum class Mark : unsigned char { kTail, kHead };

constexpr Mark mark_arriving(Step step) {
  return step == Step::kBackward ? Mark::kTail : Mark::kHead;
}

/// Whether a walk that arrives by `in` and leaves by `step` has two arrowheads at the node.
constexpr bool is_collider(Mark in, Step step) {
  return in == Mark::kHead && step != Step::kForward;
}

/// Throws Failure("damaged_graph").
[[noreturn]] void fail_damaged_graph();

/// `value`, if it lies in 0..bound-1. A stored index is checked where it is read, so that a query
/// costs only what it visits.
inline int checked(int value, int bound) {
  if (static_cast<unsigned>(value) >= static_cast<unsigned>(bound)) fail_damaged_graph();
  return value;
}

/// The parents, spouses or children of a node, in increasing order.
class Neighbours {
 public:
  struct Iterator {
    const int* place;
    int bound;
    int operator*() const { return checked(*place, bound); }
    void operator++() { ++place; }
    bool operator!=(const Iterator& other) const { return place != other.place; }
  };

  Neighbours(const int* first, const int* last, int bound)
      : first_(first), last_(last), bound_(bound) {}
  Iterator begin() const { return {first_, bound_}; }
  Iterator end() const { return {last_, bound_}; }
  int size() const { return static_cast<int>(last_ - first_); }
  bool empty() const { return first_ == last_; }
  bool contains(int node) const;
  NodeSet to_set() const;

 private:
  const int* first_;
  const int* last_;
  int bound_;
};

/// Directed and bidirected edges on the nodes 0..size-1. All of it lies in one array of integers,
/// the index, which the caller can store and later view without a copy.
class MixedGraph {
 public:
  /// Throws Failure("cycle") with the nodes of a directed cycle.
  static MixedGraph acyclic(int size, const std::vector<Edge>& edges, Control& control);
  /// An undirected graph, each of whose edges becomes an arc in both directions.
  static MixedGraph symmetric(int size, std::vector<Edge> edges);
  /// Views a stored index(), which must outlive the view.
  MixedGraph(int size, const int* index, std::size_t length);

  MixedGraph(MixedGraph&&) = default;
  MixedGraph& operator=(MixedGraph&&) = default;

  int size() const { return size_; }
  /// The number of nodes and edge ends, which is what a pass over the graph costs.
  std::size_t extent() const { return static_cast<std::size_t>(size_) + end_count_; }
  /// Whether it was made from a list with some edge twice, which no query allows for.
  bool has_repeats() const { return has_repeats_; }
  /// Empty for a view.
  const std::vector<int>& index() const { return owned_; }

  Neighbours neighbours(int node, Step step) const {
    const int* list = starts_ + list_of(node, step);
    const int last = checked(list[1], end_count_ + 1);
    return {ends_ + checked(list[0], last + 1), ends_ + last, size_};
  }
  Neighbours parents(int node) const { return neighbours(node, Step::kBackward); }
  Neighbours spouses(int node) const { return neighbours(node, Step::kBidirected); }
  Neighbours children(int node) const { return neighbours(node, Step::kForward); }

  /// A topological order, which is 0, 1, 2, ... if that is one.
  int node_at(int rank) const { return checked(order_[rank], size_); }
  int rank_of(int node) const { return checked(ranks_[node], size_); }

  /// Every edge once, sorted by `from`.
  std::vector<Edge> edges() const;

 private:
  template <class Pause>
  MixedGraph(int size, const std::vector<Edge>& edges, const Pause& pause);
  static std::size_t list_of(int node, Step step) {
    return 3 * static_cast<std::size_t>(node) + static_cast<std::size_t>(step);
  }
  void view(const int* index, std::size_t length);
  void set_order(const NodeSet& order);

  int size_;
  int end_count_ = 0;
  bool has_repeats_ = false;
  std::vector<int> owned_;
  const int* order_ = nullptr;
  const int* ranks_ = nullptr;
  const int* starts_ = nullptr;
  const int* ends_ = nullptr;
};

/// Whether each node is in a set.
using NodeFlags = std::vector<bool>;

NodeFlags flags_of(const NodeSet& nodes, int size);
NodeSet nodes_of(const NodeFlags& flags);

}  // namespace condep
