#pragma once

#include <vector>

#include "core/causal/confounding.h"
#include "core/graph/identification.h"
#include "core/graph/paths.h"

namespace condep {

struct PathEffects {
  EffectSplit split;
  /// Whether every edge has the same slope in every row.
  bool is_straight = true;
};

/// The effect along a path is the product of its edges' slopes in each row, averaged over the rows:
/// the chain rule, which for straight lines is Wright's. `adjusted` stands in for a total that the
/// edges do not give. No node on a path is a category of more than two levels.
PathEffects path_effects(const EffectPlan& plan, const std::vector<Path>& paths,
                         Confounding& confounding, const Influenced& adjusted);

/// The regressors of a slope besides its own.
NodeSet covariates_of(const EffectPlan& plan, const Slope& slope);

}  // namespace condep
