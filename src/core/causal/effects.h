#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/causal/sample.h"
#include "core/graph/identification.h"
#include "core/graph/paths.h"
#include "core/support/control.h"

namespace condep {

struct EffectRequest {
  bool flexible = true;
  /// The covariates of the adjusted effect, if it has any valid ones.
  std::optional<NodeSet> adjusting;
  /// With one, what the rows cannot give is an `EffectObstacle` and never a Failure.
  Subgroup within;
  /// Whether to split the effect into its direct and indirect parts and its paths.
  bool parts = true;
};

enum class EffectType {
  kAdjusted,
  kTotal,
  kDirect,
  kIndirect,
  kPath,
  kCrude,
  kRiskRatio,
  kInstrumental
};

/// Why the data give no estimate of an effect that the diagram identifies.
enum class EffectObstacle {
  kNone,
  kFewRows,
  kConstant,
  kCollinear,
  kOverlap,
  kNoRisk,
  kFewClusters
};

struct EffectRow {
  EffectType type = EffectType::kAdjusted;
  /// A risk ratio is on the log scale.
  EffectSize size{};
  /// The values of x that are compared; NaN for one unit more.
  double level = kNoEstimate;
  double reference = kNoEstimate;
  double cases = kNoEstimate;
  EffectObstacle obstacle = EffectObstacle::kNone;
  /// See AverageEffects::without_overlap().
  double without_overlap = kNoEstimate;
  /// Of an adjusted effect, the partial Cohen's f that its sensitivity to hidden confounding goes
  /// by, on `residual_df`. Of an instrumental one, the first stage's F.
  double strength = kNoEstimate;
  double residual_df = kNoEstimate;

  /// The fields in their order, with the enums from 1.
  std::array<double, 11> numbers() const;
};

/// Every effect of the plan's x on its y, each from the rows that have the columns that it needs.
/// Column j of `data` belongs to `owners[j]`, one of `nodes` nodes. There is a row for each of
/// `paths`, unless x or a mediator has more than two levels to compare. Throws the Failure
/// "no_rows", "few_rows", "constant_column" or "collinear" if that spoils the adjusted effect.
std::vector<EffectRow> estimate_effects(const EffectPlan& plan, const std::vector<Path>& paths,
                                        const EffectRequest& request, const Table& data,
                                        const NodeSet& owners, int nodes, Control& control);

}  // namespace condep
