#include "core/graph/mixed_graph.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/support/control.h"
#include "core/support/failure.h"

namespace condep {
namespace {

struct Visit {
  int node;
  const int* next_parent;
  const int* end;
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

MixedGraph MixedGraph::acyclic(int size, const std::vector<Edge>& edges, Control& control) {
  for (const Edge& edge : edges) {
    if (edge.from == edge.to) throw Failure(edge.is_directed() ? "cycle" : "loop", {edge.from});
  }
  MixedGraph graph(size, edges, control);
  graph.order_ = topological_order(graph, control);
  for (int rank = 0; rank < size; ++rank) graph.ranks_[graph.order_[rank]] = rank;
  return graph;
}

MixedGraph::MixedGraph(int size, const std::vector<Edge>& edges, Control& control)
    : size_(size), starts_(kSteps.size() * size + 1), ends_(2 * edges.size()), ranks_(size) {
  const auto for_each_end = [&](auto visit) {
    // Backwards, so that edges in order give lists in order.
    for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
      visit(slot_of(edge->from, step_between(edge->at_from, edge->at_to)), edge->to);
      visit(slot_of(edge->to, step_between(edge->at_to, edge->at_from)), edge->from);
    }
    if (edges.size() > kItemsBetweenChecks) control.check();
  };

  // A counting sort that fills each list from its end, which leaves `starts_` at the beginnings.
  for_each_end([&](std::size_t list, int) {
    ++starts_[list];
    has_step_[list % kSteps.size()] = true;
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for_each_end([&](std::size_t list, int node) { ends_[--starts_[list]] = node; });
  for (std::size_t list = 0; list + 1 < starts_.size(); ++list) {
    int* first = ends_.data() + starts_[list];
    int* last = ends_.data() + starts_[list + 1];
    if (last - first < 2) continue;
    if (last - first > 2) {
      std::sort(first, last);
    } else {
      std::tie(first[0], first[1]) = std::pair<int, int>(std::minmax(first[0], first[1]));
    }
    has_repeats_ |= std::adjacent_find(first, last) != last;
  }
}

std::vector<Edge> MixedGraph::edges() const {
  std::vector<Edge> edges;
  edges.reserve(ends_.size() / 2);
  for (int node = 0; node < size_; ++node) {
    for (const int child : children(node)) edges.push_back({node, child});
    for (const Step step : {Step::kBidirected, Step::kUndirected}) {
      for (const int other : neighbours(node, step)) {
        if (node < other) edges.push_back({node, other, mark_leaving(step), mark_arriving(step)});
      }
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
