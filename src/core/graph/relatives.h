#pragma once

#include <cstddef>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// The nodes one `step` away from any of `nodes`.
NodeFlags adjacent(const MixedGraph& graph, const NodeSet& nodes, Step step);

/// `nodes` and all that directed paths without a node of `avoiding` lead from, or lead to.
NodeFlags ancestors(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& avoiding = {});
NodeFlags descendants(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& avoiding = {});

/// The same for paths of undirected edges.
NodeFlags component(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& avoiding = {});

/// `nodes` and their Markov blanket: the fewest measured nodes that separate them from the other
/// measured nodes.
NodeFlags markov_blanket(const MixedGraph& graph, const NodeSet& nodes, const NodeSet& latent);

/// The moral graph, which joins the ends of every path that has only colliders on it. Each edge
/// comes once. Throws Failure("too_many_edges") past `max_edges`.
std::vector<Edge> moral_edges(const MixedGraph& graph, std::size_t max_edges, Control& control);

}  // namespace condep
