#include "core/graph/relatives.h"

#include <algorithm>
#include <cstdint>

#include "core/graph/reach.h"
#include "core/graph/separation.h"
#include "core/support/failure.h"

namespace condep {
namespace {

using Search = Reach<std::uint8_t>;

template <Step Direction>
NodeFlags lineage(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& avoiding) {
  const NodeFlags avoided = flags_of(avoiding, graph.size());
  Search search(graph);
  search.start(nodes);
  search.follow<Direction>([&](int node) { return avoided[node] ? 0 : Search::kAll; });
  return flags_of(search.visited(), graph.size());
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

NodeFlags markov_blanket(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& latent) {
  NodeFlags others = flags_of(latent, graph.size());
  others.flip();
  for (const int node : nodes) others[node] = false;

  AncestralSearch<std::uint8_t> search(graph);
  Search walk(graph);
  search.add({nodes, {}, nodes_of(others)}, 1);
  search.connect(walk);
  NodeFlags blanket = flags_of(walk.visited(), graph.size());
  for (const int node : latent) blanket[node] = false;
  return blanket;
}

std::vector<Edge> moral_edges(const MixedGraph& graph, std::size_t max_edges, Control& control) {
  std::vector<Edge> edges;
  Search walk(graph);
  for (int from = 0; from < graph.size(); ++from) {
    control.check();
    walk.clear();
    walk.start(from);
    walk.spread([&](int node, Mark in,
                    Step step) { return node == from || is_collider(in, step) ? Search::kAll : 0; },
                [](int) { return Search::kAll; });
    NodeSet joined = walk.visited();
    std::sort(joined.begin(), joined.end());
    for (const int to : joined) {
      if (to > from) edges.push_back({from, to});
    }
    if (edges.size() > max_edges) throw Failure("too_many_edges");
  }
  return edges;
}

}  // namespace condep
