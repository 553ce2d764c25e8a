#pragma once

#include <optional>

#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// -2 times the sum of the log p-values, which is chi-square if the graph is right.
struct FisherC {
  double statistic = 0;
  double df = 0;
};

/// Combines linear tests of every missing edge of a DAG (Shipley 2000). Each node is tested against
/// its earlier non-parents in turn, given its parents and those already tested, which makes the
/// tests independent for normal data. `cor` has the correlations of the nodes. Empty if it is
/// singular.
std::optional<FisherC> fisher_c(const MixedGraph& graph, const double* cor, double cases,
                                Control& control);

}  // namespace condep
