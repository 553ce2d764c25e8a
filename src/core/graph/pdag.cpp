#include "core/graph/pdag.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

#include "core/support/failure.h"

namespace condep {
namespace {

bool link_precedes(const Pdag::Link& link, int node) { return link.node < node; }

Edge towards(int head, const Edge& edge) { return {edge.from == head ? edge.to : edge.from, head}; }

bool has_other_than(const NodeSet& nodes, int node) {
  return nodes.size() > 1 || (nodes.size() == 1 && nodes[0] != node);
}

}  // namespace

Pdag::Pdag(int size, std::vector<Edge> edges, NodeSet ranks)
    : edges_(std::move(edges)),
      ranks_(std::move(ranks)),
      links_(size),
      parents_(size),
      spouses_(size) {
  if (ranks_.empty()) {
    ranks_.resize(size);
    std::iota(ranks_.begin(), ranks_.end(), 0);
  }
  for (int i = 0; i < static_cast<int>(edges_.size()); ++i) {
    const Edge& edge = edges_[i];
    if (edge.is_bidirected()) {
      spouses_[edge.from].push_back(edge.to);
      spouses_[edge.to].push_back(edge.from);
      continue;
    }
    links_[edge.from].push_back({edge.to, i});
    links_[edge.to].push_back({edge.from, i});
    if (edge.is_directed()) parents_[edge.to].push_back(edge.from);
  }
  for (std::vector<Link>& links : links_) {
    std::sort(links.begin(), links.end(), [](Link a, Link b) { return a.node < b.node; });
    const auto is_same = [](Link a, Link b) { return a.node == b.node; };
    if (std::adjacent_find(links.begin(), links.end(), is_same) != links.end()) {
      throw Failure("repeated_edge");
    }
  }
}

Step Pdag::step_of(const Link& link) const {
  const Edge& edge = edges_[link.edge];
  if (!edge.is_directed()) return Step::kUndirected;
  return edge.to == link.node ? Step::kForward : Step::kBackward;
}

std::optional<Step> Pdag::step(int from, int to) const {
  const auto link = std::lower_bound(links_[from].begin(), links_[from].end(), to, link_precedes);
  if (link == links_[from].end() || link->node != to) return std::nullopt;
  return step_of(*link);
}

bool Pdag::must_point(int from, int to) const {
  const auto is_apart = [&](int node) { return !step(node, to); };
  // Rule 1: the other way makes a new collider.
  if (has_other_than(spouses_[from], to)) return true;
  if (std::any_of(parents_[from].begin(), parents_[from].end(), is_apart)) return true;

  NodeSet beside;
  for (const int parent : parents_[to]) {
    const std::optional<Step> way = step(from, parent);
    // Rule 2: it makes a cycle.
    if (way == Step::kForward) return true;
    if (way != Step::kUndirected) continue;
    // Rules 3 and 4: the edges beside it could then avoid a cycle only by a new collider.
    for (const int other : beside) {
      if (!step(parent, other)) return true;
    }
    beside.push_back(parent);
    for (const int above : parents_[parent]) {
      if (step(from, above) == Step::kUndirected && is_apart(above)) return true;
    }
  }
  return false;
}

void Pdag::point(const Link& link) {
  Edge& edge = edges_[link.edge];
  edge = towards(link.node, edge);
  parents_[edge.to].push_back(edge.from);
}

// A new arrow matters to the edges at its head, and to those into the head's children.
void Pdag::close_from(NodeSet heads, Control& control) {
  NodeFlags is_waiting = flags_of(heads, size());
  const auto wait = [&](int node) {
    if (!is_waiting[node]) heads.push_back(node);
    is_waiting[node] = true;
  };
  NodeFlags has_news = is_waiting;
  std::size_t tried = 0;
  for (std::size_t next = 0; next < heads.size(); ++next) {
    const int node = heads[next];
    const bool wakes_children = has_news[node];
    is_waiting[node] = has_news[node] = false;
    for (const Link& link : links_[node]) {
      if (++tried % kItemsBetweenChecks == 0) control.check();
      const Step way = step_of(link);
      if (way == Step::kForward && wakes_children) wait(link.node);
      if (way != Step::kUndirected) continue;
      const bool leaves = must_point(node, link.node);
      if (!leaves && !must_point(link.node, node)) continue;
      const int head = leaves ? link.node : node;
      point({head, link.edge});
      has_news[head] = true;
      wait(head);
    }
  }
}

void Pdag::close(Control& control) { close_from(nodes_of(NodeFlags(size(), true)), control); }

void Pdag::direct(const Link& link, Control& control) {
  point(link);
  close_from({link.node}, control);
}

// Its undirected edges can all point to it if each comes from a node that is joined to all its
// other neighbours.
bool Pdag::can_be_sink(int node, const NodeFlags& is_left) const {
  std::vector<Link> around;
  for (const Link& link : links_[node]) {
    if (is_left[link.node]) around.push_back(link);
  }
  for (const Link& link : around) {
    if (step_of(link) != Step::kUndirected) continue;
    if (has_other_than(spouses_[node], link.node)) return false;
    auto next = links_[link.node].begin();
    const auto end = links_[link.node].end();
    for (const Link& other : around) {
      if (other.node == link.node) continue;
      // In a clique the next link is nearly always the one.
      if (next != end && next->node < other.node) ++next;
      if (next != end && next->node < other.node) {
        next = std::lower_bound(next, end, other.node, link_precedes);
      }
      if (next == end || next->node != other.node) return false;
    }
  }
  return true;
}

// Takes sinks off one at a time. Those with few links are tried first, so that a hub is not tried
// again for each of its neighbours.
std::vector<Edge> Pdag::member(Control& control, const NodeSet& early) const {
  const NodeFlags is_early = flags_of(early, size());
  NodeFlags is_left(size(), true);
  std::vector<int> degrees(size());
  std::vector<int> children(size());
  using Candidate = std::tuple<bool, int, int, int>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  const auto offer = [&](int node) {
    if (children[node] == 0) candidates.emplace(is_early[node], degrees[node], -ranks_[node], node);
  };
  for (const Edge& edge : edges_) children[edge.from] += edge.is_directed();
  for (int node = 0; node < size(); ++node) {
    degrees[node] = static_cast<int>(links_[node].size());
    offer(node);
  }

  std::vector<Edge> directed = edges_;
  for (std::size_t work = 0; !candidates.empty();) {
    const int degree = std::get<1>(candidates.top());
    const int node = std::get<3>(candidates.top());
    candidates.pop();
    if (!is_left[node] || degree != degrees[node]) continue;
    work += 1 + links_[node].size();
    if (work > kItemsBetweenChecks) {
      control.check();
      work = 0;
    }
    if (!can_be_sink(node, is_left)) continue;
    is_left[node] = false;
    for (const Link& link : links_[node]) {
      if (!is_left[link.node]) continue;
      directed[link.edge] = towards(node, edges_[link.edge]);
      children[link.node] -= edges_[link.edge].is_directed();
      --degrees[link.node];
      offer(link.node);
    }
  }

  std::vector<int> stuck;
  for (int i = 0; i < static_cast<int>(directed.size()); ++i) {
    const Edge& edge = directed[i];
    if (edge.is_undirected() && (children[edge.from] == 0 || children[edge.to] == 0)) {
      stuck.push_back(i);
    }
  }
  if (!stuck.empty()) throw Failure("no_member", stuck);
  return directed;
}

std::vector<Edge> close_under_meek(int size, std::vector<Edge> edges, Control& control) {
  Pdag pdag(size, std::move(edges));
  pdag.close(control);
  return pdag.edges();
}

}  // namespace condep
