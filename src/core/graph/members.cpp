#include "core/graph/members.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <tuple>
#include <utility>

#include "core/graph/relatives.h"
#include "core/support/failure.h"

namespace condep {
namespace {

constexpr int kUnreached = std::numeric_limits<int>::max();

/// The shortest way to a node that is a directed path in some member.
struct Route {
  int length = kUnreached;
  /// The edge at the path's tail.
  int first_edge = kNoEdge;
};

// A shortest directed path has no chord, and a path without one and without an arrow against it is
// directed by rule 1 once its first edge is (Perkovic, Kalisch and Maathuis 2017). So the search
// keeps track of the node before, and takes each link once.
std::vector<Route> possible_routes(const Pdag& pdag, const NodeSet& nodes, Step step,
                                   const NodeSet& avoiding, Control& control) {
  struct Arrival {
    int before;
    int node;
    Route route;
  };
  std::vector<Route> routes(pdag.size());
  std::vector<std::vector<Pdag::Link>> untaken(pdag.size());
  NodeFlags is_barred = flags_of(avoiding, pdag.size());
  std::vector<Arrival> arrivals;
  for (const int node : nodes) {
    arrivals.push_back({node, node, {0, kNoEdge}});
    is_barred[node] = true;
  }
  for (std::size_t next = 0; next < arrivals.size(); ++next) {
    if ((next + 1) % kItemsBetweenChecks == 0) control.check();
    const Arrival here = arrivals[next];
    std::vector<Pdag::Link>& links = untaken[here.node];
    if (routes[here.node].length == kUnreached) {
      routes[here.node] = here.route;
      links = pdag.links(here.node);
    }
    const bool is_start = here.route.length == 0;
    const auto is_done = [&](const Pdag::Link& link) {
      const Step way = pdag.step_of(link);
      if (is_barred[link.node] || (way != step && way != Step::kUndirected)) return true;
      if (!is_start && (link.node == here.before || pdag.step(here.before, link.node)))
        return false;
      const int first = is_start || step == Step::kBackward ? link.edge : here.route.first_edge;
      arrivals.push_back({here.node, link.node, {here.route.length + 1, first}});
      return true;
    };
    std::size_t kept = 0;
    for (const Pdag::Link& link : links) {
      if (!is_done(link)) links[kept++] = link;
    }
    links.resize(kept);
  }
  return routes;
}

MixedGraph member_graph(const Pdag& pdag, const NodeSet& early, Control& control) {
  return MixedGraph::acyclic(pdag.size(), pdag.member(control, early), control);
}

/// Whether some member has each of these undirected links lead away from its node.
bool can_direct(const Pdag& pdag, const std::vector<Pdag::Link>& links, Control& control) {
  if (links.size() == 1) return true;
  Pdag trial = pdag;
  for (const Pdag::Link& link : links) {
    if (trial.step_of(link) == Step::kBackward) return false;
    if (trial.step_of(link) == Step::kUndirected) trial.direct(link, control);
  }
  return true;
}

/// A node can descend from `nodes` in every member without one path that all share, as y does in
/// x -- a -> y <- b -- x. Each member that is tried rules out all the nodes that it can.
NodeFlags sure_descendants(const Pdag& pdag, const NodeSet& nodes, const std::vector<Route>& routes,
                           Control& control) {
  const MixedGraph arrows = MixedGraph::acyclic(pdag.size(), pdag.edges(), control);
  const MixedGraph first = member_graph(pdag, {}, control);
  NodeFlags sure = descendants(arrows, nodes);
  NodeFlags may_be_sure = descendants(first, nodes);
  for (int rank = 0; rank < pdag.size(); ++rank) {
    const int node = first.node_at(rank);
    const Neighbours parents = arrows.parents(node);
    if (std::any_of(parents.begin(), parents.end(), [&](int parent) { return sure[parent]; })) {
      sure[node] = true;
    }
    if (sure[node] || !may_be_sure[node] || (nodes.size() == 1 && routes[node].length == 1))
      continue;
    control.check();
    const NodeFlags below = descendants(member_graph(pdag, {node}, control), nodes);
    for (int other = 0; other < pdag.size(); ++other) {
      may_be_sure[other] = may_be_sure[other] && below[other];
    }
    sure[node] = below[node];
  }
  return sure;
}

Relatives adjacent_in_members(const Pdag& pdag, const NodeSet& nodes, Step step, Control& control) {
  Relatives found{NodeFlags(pdag.size()), std::vector<int>(pdag.size(), kNoEdge)};
  const NodeFlags is_asked = flags_of(nodes, pdag.size());
  // For each node, the undirected edges that could make it a relative, turned so that they do not.
  std::vector<std::vector<Pdag::Link>> turned(pdag.size());
  for (const int node : nodes) {
    for (const Pdag::Link& link : pdag.links(node)) {
      if (is_asked[link.node]) continue;
      if (pdag.step_of(link) == step) found.in_all[link.node] = true;
      if (pdag.step_of(link) != Step::kUndirected) continue;
      turned[link.node].push_back({step == Step::kForward ? node : link.node, link.edge});
    }
  }
  for (int node = 0; node < pdag.size(); ++node) {
    if (found.in_all[node] || turned[node].empty()) continue;
    found.in_all[node] = !can_direct(pdag, turned[node], control);
    if (!found.in_all[node]) found.depends_on[node] = turned[node][0].edge;
  }
  return found;
}

Relatives lineage_in_members(const Pdag& pdag, const NodeSet& nodes, Step step, Control& control) {
  const std::vector<Route> routes = possible_routes(pdag, nodes, step, {}, control);
  Relatives found{step == Step::kForward ? sure_descendants(pdag, nodes, routes, control)
                                         : ancestors(member_graph(pdag, nodes, control), nodes),
                  std::vector<int>(pdag.size(), kNoEdge)};
  for (int node = 0; node < pdag.size(); ++node) {
    if (!found.in_all[node]) found.depends_on[node] = routes[node].first_edge;
  }
  return found;
}

}  // namespace

Members members_of(int size, std::vector<Edge> edges,
                   const std::function<std::string_view(int)>& key_of, Control& control) {
  MixedGraph stated = MixedGraph::acyclic(size, edges, control);
  if (stated.has_repeats()) throw Failure("repeated_edge");
  if (!stated.has_step(Step::kUndirected)) return {std::move(stated), nullptr, {}};

  std::vector<std::pair<std::string_view, int>> keys(size);
  for (int node = 0; node < size; ++node) keys[node] = {key_of(node), node};
  std::sort(keys.begin(), keys.end());
  NodeSet ranks(size);
  for (int rank = 0; rank < size; ++rank) ranks[keys[rank].second] = rank;
  auto pdag = std::make_unique<Pdag>(size, std::move(edges), std::move(ranks));
  std::vector<Edge> member = pdag->member(control);
  pdag->close(control);
  MixedGraph graph = MixedGraph::acyclic(size, member, control);
  return {std::move(graph), std::move(pdag), std::move(member)};
}

Relatives relatives_in_members(const Members& members, const NodeSet& nodes, Step step,
                               bool lineage, Control& control) {
  Relatives found;
  if (members.pdag) {
    found =
        (lineage ? lineage_in_members : adjacent_in_members)(*members.pdag, nodes, step, control);
  } else if (lineage) {
    found.in_all = (step == Step::kForward ? descendants : ancestors)(members.graph, nodes, {});
  } else {
    found.in_all = adjacent(members.graph, nodes, step);
  }
  return found;
}

NodeFlags possible_lineage(const Pdag& pdag, const NodeSet& nodes, Step step, Control& control) {
  NodeFlags reached;
  for (const Route& route : possible_routes(pdag, nodes, step, {}, control)) {
    reached.push_back(route.length != kUnreached);
  }
  return reached;
}

int edge_deciding_total(const Pdag& pdag, const NodeSet& x, const NodeSet& y, Control& control) {
  // Directing the first edge can only lengthen the way on to y, so these lengths are lower bounds.
  const std::vector<Route> to_y = possible_routes(pdag, y, Step::kBackward, x, control);
  using Start = std::tuple<int, int, int, int, int>;
  std::vector<Start> starts;
  for (const int node : x) {
    for (const Pdag::Link& link : pdag.links(node)) {
      const int length = to_y[link.node].length;
      if (pdag.step_of(link) != Step::kUndirected || length == kUnreached) continue;
      starts.emplace_back(length, pdag.rank_of(link.node), pdag.rank_of(node), link.node,
                          link.edge);
    }
  }
  std::sort(starts.begin(), starts.end());

  Route best;
  for (const Start& start : starts) {
    if (std::get<0>(start) >= best.length) break;
    control.check();
    const Pdag::Link link{std::get<3>(start), std::get<4>(start)};
    Pdag trial = pdag;
    trial.direct(link, control);
    const auto onward = possible_routes(trial, {link.node}, Step::kForward, x, control);
    for (const int end : y) {
      if (onward[end].length < best.length) best = {onward[end].length, link.edge};
    }
  }
  return best.first_edge;
}

std::vector<std::vector<Pdag::Link>> effect_cases(const Pdag& pdag, int x, int y, std::size_t most,
                                                  Control& control) {
  std::vector<std::vector<Pdag::Link>> cases;
  std::vector<std::pair<Pdag, std::vector<Pdag::Link>>> unsplit;
  unsplit.emplace_back(pdag, std::vector<Pdag::Link>());
  while (!unsplit.empty()) {
    control.check();
    auto here = std::move(unsplit.back());
    unsplit.pop_back();
    const bool has_room = cases.size() + unsplit.size() < most;
    // A case's last edge is directed only now, since a refusal needs few of them.
    if (has_room && !here.second.empty()) here.first.direct(here.second.back(), control);
    const int edge = has_room ? edge_deciding_total(here.first, {x}, {y}, control) : kNoEdge;
    if (edge == kNoEdge) {
      cases.push_back(here.second);
      continue;
    }
    const Edge& ends = pdag.edges()[edge];
    for (const int head : {x, ends.from + ends.to - x}) {
      unsplit.push_back(here);
      unsplit.back().second.push_back({head, edge});
    }
  }
  return cases;
}

int edge_deciding_direct(const Pdag& pdag, const NodeSet& x, const NodeSet& y) {
  const NodeFlags is_cause = flags_of(x, pdag.size());
  for (const int node : y) {
    int open = kNoEdge;
    bool has_cause = false;
    for (const Pdag::Link& link : pdag.links(node)) {
      const Step way = pdag.step_of(link);
      if (way == Step::kUndirected && is_cause[link.node]) return link.edge;
      if (way == Step::kUndirected && open == kNoEdge) open = link.edge;
      has_cause |= way == Step::kBackward && is_cause[link.node];
    }
    if (has_cause && open != kNoEdge) return open;
  }
  return kNoEdge;
}

}  // namespace condep
