#include "core/graph/relatives.h"

#include <algorithm>

#include "core/graph/reach.h"
#include "core/support/failure.h"

namespace condep {
namespace {

using Search = Reach<OneLane>;

OneLane lane_if(bool holds) { return holds ? all_lanes<OneLane>() : 0; }

template <Step Direction>
NodeFlags lineage(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& avoiding) {
  const NodeFlags avoided = flags_of(avoiding, graph.size());
  Search search(graph);
  search.start(nodes);
  search.spread([](int, Mark, Step step) { return lane_if(step == Direction); },
                [&](int node, Step) { return lane_if(!avoided[node]); });
  return flags_of(search.visited().to_set(), graph.size());
}

}  // namespace

NodeFlags adjacent(const MixedGraph& graph, const NodeSet& nodes, Step step) {
  NodeFlags found(graph.size());
  for (const int node : nodes) {
    for (const int neighbour : graph.neighbours(node, step)) found[neighbour] = true;
  }
  return found;
}

NodeFlags ancestors(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& avoiding) {
  return lineage<Step::kBackward>(graph, nodes, avoiding);
}

NodeFlags descendants(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& avoiding) {
  return lineage<Step::kForward>(graph, nodes, avoiding);
}

NodeFlags component(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& avoiding) {
  return lineage<Step::kUndirected>(graph, nodes, avoiding);
}

NodeFlags markov_blanket(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& latent) {
  // Every measured node is given. A latent one opens a collider if it is above one of those or
  // `nodes`, and otherwise leads nowhere.
  const NodeFlags is_asked = flags_of(nodes, graph.size());
  const NodeFlags is_latent = flags_of(latent, graph.size());
  Ascent<OneLane> useful(graph);
  useful.start(nodes);
  for (const int node : latent) {
    for (const int child : graph.children(node)) useful.start(node, lane_if(!is_latent[child]));
  }
  useful.spread([&](int node, Mark, Step) { return lane_if(is_latent[node]); });

  Search walk(graph);
  walk.start(nodes);
  walk.spread(
      [&](int node, Mark in, Step step) {
        return lane_if(is_collider(in, step) || is_latent[node] || is_asked[node]);
      },
      [&](int node, Step) { return is_latent[node] ? useful.at(node) : all_lanes<OneLane>(); });
  NodeFlags blanket = flags_of(walk.visited().to_set(), graph.size());
  for (const int node : latent) blanket[node] = false;
  return blanket;
}

std::vector<Edge> moral_edges(const MixedGraph& graph, std::size_t max_edges, Control& control) {
  std::vector<Edge> edges;
  NodeSet joined;
  Search walk(graph);
  for (int from = 0; from < graph.size(); ++from) {
    if (from % kLaneCount == 0) control.check();
    walk.clear();
    walk.start(from);
    walk.spread([&](int node, Mark in, Step step) {
      return lane_if(node == from || is_collider(in, step));
    });
    joined.clear();
    for (const int to : walk.visited()) {
      if (to > from) joined.push_back(to);
    }
    std::sort(joined.begin(), joined.end());
    for (const int to : joined) edges.push_back({from, to});
    if (edges.size() > max_edges) throw Failure("too_many_edges");
  }
  return edges;
}

}  // namespace condep
