#include "core/graph/mixed_graph.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/support/control.h"
#include "core/support/failure.h"

namespace condep {
namespace {

// The index holds the order, the ranks, the start of each of a node's three lists, and the lists.
std::size_t header_length(int size) { return 5 * static_cast<std::size_t>(size) + 1; }

struct Visit {
  int node;
  Neighbours::Iterator next_parent;
  Neighbours::Iterator end;
};

/// `trail` runs from child to parent, and `parent` is both on it and a parent of its last node.
[[noreturn]] void fail_cycle(const std::vector<Visit>& trail, int parent) {
  NodeSet cycle{parent};
  for (auto visit = trail.rbegin(); visit->node != parent; ++visit) cycle.push_back(visit->node);
  throw Failure("cycle", cycle);
}

/// A depth-first search that lists each node after its parents.
NodeSet topological_order(const MixedGraph& graph, Control& control) {
  enum class State : char { kNew, kOnTrail, kListed };
  std::vector<State> states(graph.size(), State::kNew);
  std::vector<Visit> trail;
  NodeSet order;
  order.reserve(graph.size());
  const auto enter = [&](int node) -> Visit {
    if (states[node] == State::kOnTrail) fail_cycle(trail, node);
    states[node] = State::kOnTrail;
    const Neighbours parents = graph.parents(node);
    return {node, parents.begin(), parents.end()};
  };

  for (int root = 0; root < graph.size(); ++root) {
    if (states[root] == State::kListed) continue;
    Visit visit = enter(root);
    while (true) {
      if (visit.next_parent != visit.end) {
        const int parent = *visit.next_parent;
        ++visit.next_parent;
        if (states[parent] == State::kListed) continue;
        trail.push_back(visit);
        visit = enter(parent);
      } else {
        states[visit.node] = State::kListed;
        order.push_back(visit.node);
        if (order.size() % kItemsBetweenChecks == 0) control.check();
        if (trail.empty()) break;
        visit = trail.back();
        trail.pop_back();
      }
    }
  }
  return order;
}

}  // namespace

void fail_damaged_graph() { throw Failure("damaged_graph"); }

bool Neighbours::contains(int node) const { return std::binary_search(first_, last_, node); }

NodeSet Neighbours::to_set() const {
  NodeSet nodes;
  nodes.reserve(size());
  for (const int node : *this) nodes.push_back(node);
  return nodes;
}

MixedGraph MixedGraph::acyclic(int size, const std::vector<Edge>& edges, Control& control) {
  MixedGraph graph(size, edges, [&] {
    if (edges.size() > kItemsBetweenChecks) control.check();
  });
  graph.set_order(topological_order(graph, control));
  return graph;
}

MixedGraph MixedGraph::symmetric(int size, std::vector<Edge> edges) {
  const std::size_t count = edges.size();
  for (std::size_t i = 0; i < count; ++i) edges.push_back({edges[i].to, edges[i].from});
  MixedGraph graph(size, edges, [] {});
  NodeSet order(size);
  std::iota(order.begin(), order.end(), 0);
  graph.set_order(order);
  return graph;
}

MixedGraph::MixedGraph(int size, const int* index, std::size_t length) : size_(size) {
  view(index, length);
}

/// Calls `pause()` between its passes over the edges.
template <class Pause>
MixedGraph::MixedGraph(int size, const std::vector<Edge>& edges, const Pause& pause)
    : size_(size), owned_(header_length(size) + 2 * edges.size()) {
  const auto for_each_end = [&](auto visit) {
    // Backwards, so that edges in order give lists in order.
    for (auto last = edges.rbegin(); last != edges.rend(); ++last) {
      const Edge& edge = *last;
      const int from = checked(edge.from, size);
      const int to = checked(edge.to, size);
      visit(list_of(from, edge.bidirected ? Step::kBidirected : Step::kForward), to);
      visit(list_of(to, edge.bidirected ? Step::kBidirected : Step::kBackward), from);
    }
    pause();
  };
  int* starts = owned_.data() + 2 * static_cast<std::size_t>(size);
  int* ends = owned_.data() + header_length(size);
  const std::size_t lists = 3 * static_cast<std::size_t>(size);

  // A counting sort that fills each list from its end, which leaves `starts` at the beginnings.
  for_each_end([&](std::size_t list, int) { ++starts[list]; });
  std::partial_sum(starts, starts + lists + 1, starts);
  for_each_end([&](std::size_t list, int node) { ends[--starts[list]] = node; });
  for (std::size_t list = 0; list < lists; ++list) {
    int* first = ends + starts[list];
    int* last = ends + starts[list + 1];
    if (last - first < 2) continue;
    if (last - first > 2) {
      std::sort(first, last);
    } else {
      std::tie(first[0], first[1]) = std::pair<int, int>(std::minmax(first[0], first[1]));
    }
    has_repeats_ |= std::adjacent_find(first, last) != last;
  }
  view(owned_.data(), owned_.size());
}

void MixedGraph::view(const int* index, std::size_t length) {
  if (length < header_length(size_)) fail_damaged_graph();
  end_count_ = static_cast<int>(length - header_length(size_));
  order_ = index;
  ranks_ = order_ + size_;
  starts_ = ranks_ + size_;
  ends_ = index + header_length(size_);
}

void MixedGraph::set_order(const NodeSet& order) {
  for (int rank = 0; rank < size_; ++rank) {
    owned_[rank] = order[rank];
    owned_[size_ + order[rank]] = rank;
  }
}

std::vector<Edge> MixedGraph::edges() const {
  std::vector<Edge> edges;
  edges.reserve(end_count_ / 2);
  for (int node = 0; node < size_; ++node) {
    for (const int child : children(node)) edges.push_back({node, child});
    for (const int spouse : spouses(node)) {
      if (node < spouse) edges.push_back({node, spouse, true});
    }
  }
  return edges;
}

NodeFlags flags_of(const NodeSet& nodes, int size) {
  NodeFlags flags(size);
  for (const int node : nodes) flags[node] = true;
  return flags;
}

NodeSet nodes_of(const NodeFlags& flags) {
  NodeSet nodes;
  int node = 0;
  for (const bool is_member : flags) {
    if (is_member) nodes.push_back(node);
    ++node;
  }
  return nodes;
}

}  // namespace condep
