#pragma once

#include <vector>

#include "core/data/table.h"
#include "core/graph/identification.h"
#include "core/graph/paths.h"
#include "core/support/control.h"

namespace condep {

/// In the data's units. Both are NaN for an effect that is not identified.
struct EffectSize {
  double estimate;
  double std_error;
};

struct Effects {
  /// With the least-squares standard error, on `adjusted_df` degrees of freedom.
  EffectSize adjusted;
  double adjusted_df;
  /// These are sums of products of slopes (Wright 1934), with the standard errors that the delta
  /// method gives under maximum likelihood.
  EffectSize total;
  EffectSize direct;
  EffectSize indirect;
  std::vector<EffectSize> paths;
};

/// `table` has no missing value. `columns[node]` are a node's columns in it: one for a node on a
/// causal path, and any number for a covariate. Throws the Failure "constant_column" or
/// "collinear" with columns, or "few_rows" with the node whose regression needs more.
Effects estimate_effects(const EffectPlan& plan, const std::vector<Path>& paths, const Table& table,
                         const std::vector<std::vector<int>>& columns, Control& control);

}  // namespace condep
