#pragma once

#include <optional>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// Given `given` and the selected nodes, the instruments are related to x, and related to y only
/// through the effect of x. Neither set has a node that is latent, or that descends from y or a
/// mediator.
struct InstrumentSet {
  NodeSet instruments;
  NodeSet given;
};

/// Each node that some of its own and y's ancestors make an instrument, with the separator nearest
/// to y (van der Zander, Textor and Liskiewicz 2015). If any conditional instrument exists, one of
/// these does.
std::vector<InstrumentSet> find_instruments(const MixedGraph& graph, int x, int y,
                                            const NodeSet& latent, const NodeSet& selected,
                                            Control& control);

/// The instruments for one estimate: as many as are valid together. The other causes of y are given
/// too where they may be, which makes the estimate more precise.
std::optional<InstrumentSet> joint_instruments(const MixedGraph& graph, int x, int y,
                                               const NodeSet& latent, const NodeSet& selected,
                                               Control& control);

}  // namespace condep
