#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/linalg/kernels.h"
#include "core/regression/series.h"

namespace condep {

constexpr double kNoEstimate = std::numeric_limits<double>::quiet_NaN();
constexpr double kNormalDf = std::numeric_limits<double>::infinity();

/// In the data's units. NaN for an effect that has no estimate.
struct EffectSize {
  double estimate = kNoEstimate;
  double std_error = kNoEstimate;
  /// Of the t distribution behind its interval.
  double df = kNormalDf;
};

/// An estimate whose error is, to first order, the sum over the rows of mass times `influence`.
/// That is empty for a constant.
struct Influenced {
  double value = kNoEstimate;
  Series influence{};
  double df = kNormalDf;

  bool is_known() const { return !std::isnan(value); }

  void add_influence(double factor, const Series& other) {
    if (other.empty()) return;
    if (influence.empty()) influence = new_series(other.size());
    add_scaled(influence.data(), factor, other.data(), other.size());
  }

  Influenced plus(double factor, const Influenced& other) const {
    Influenced sum{value + factor * other.value, influence, std::min(df, other.df)};
    sum.add_influence(factor, other.influence);
    return sum;
  }
};

/// Adjustment may identify the whole effect where some edge is not, and then the part that is left.
template <class Value>
void complete_split(const Value& adjusted, Value& total, Value& direct, Value& indirect) {
  if (std::isnan(total.value)) total = adjusted;
  if (std::isnan(indirect.value)) indirect = total.plus(-1, direct);
  if (std::isnan(direct.value)) direct = total.plus(-1, indirect);
}

/// The effect of x on y, and its parts.
struct EffectSplit {
  EffectSize total;
  EffectSize direct;
  EffectSize indirect;
  std::vector<EffectSize> paths;
};

}  // namespace condep
