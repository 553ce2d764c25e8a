#pragma once

#include <optional>
#include <vector>

#include "core/graph/instruments.h"
#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// A linear regression of one node on others, which are in increasing order.
struct Regression {
  int response;
  NodeSet regressors;
};

/// An effect of `from` on `to` that is the slope of `from` in a regression.
struct Slope {
  static constexpr int kUnidentified = -1;

  int from;
  int to;
  /// A position in EffectPlan::regressions.
  int regression = kUnidentified;
};

/// The regressions that give the effect of x on y.
struct EffectPlan {
  std::vector<Regression> regressions;
  /// The edges of the directed paths from x to y, in topological order of their heads.
  std::vector<Slope> edges;
  /// The total effect, by adjustment.
  Slope total{};
  /// The measured nodes between x and y.
  NodeSet mediators;
  /// Whether these and the regressors of `total` give the direct effect.
  bool mediators_give_direct = false;
  /// Where adjustment fails.
  std::optional<InstrumentSet> instruments;
  /// Whether the graph hides nothing, so that each edge's regression is that of its head on the
  /// parents, and the slopes of different heads are uncorrelated.
  bool is_plain = false;
};

/// Finds for each edge a set that meets the single-door criterion, and for the total effect an
/// adjustment set. Selected nodes are in every set. x and y are neither latent nor selected.
EffectPlan plan_effect(const MixedGraph& graph, int x, int y, const NodeSet& latent,
                       const NodeSet& selected, Control& control);

/// The nodes of every regression, in increasing order.
NodeSet regression_nodes(const EffectPlan& plan);

}  // namespace condep
