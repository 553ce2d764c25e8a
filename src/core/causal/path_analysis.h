#pragma once

#include <vector>

#include "core/causal/sample.h"
#include "core/graph/identification.h"
#include "core/graph/paths.h"
#include "core/support/control.h"

namespace condep {

struct PathAnalysis {
  EffectSplit split;
  /// The slopes of least squares with their classical errors, which the same correlations give.
  EffectSize adjusted;
  EffectSize crude;
  /// The share of the variance of x that the adjustment set leaves.
  double free_share = kNoEstimate;
};

/// Sums of products of slopes (Wright 1934), with the standard errors that the delta method gives
/// under maximum likelihood. The sample is simple, and no node on a path is a category of more than
/// two levels. Throws the Failure "constant_column", "collinear" or "few_rows".
PathAnalysis path_analysis(const EffectPlan& plan, const std::vector<Path>& paths,
                           const EffectSample& sample, Control& control);

}  // namespace condep
