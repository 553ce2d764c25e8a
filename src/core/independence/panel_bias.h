#pragma once

// In a panel the slopes on earlier values are biased (core/series/mean_bias.h), so the residuals of
// x and of y each keep a little of their own past. Where those pasts are related, as through a
// common cause, so are the residuals, by an amount that more series do not shrink.

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/data/table.h"
#include "core/regression/variable.h"
#include "core/support/control.h"

namespace condep {

/// A variable now, and then at each lag.
using History = Variables;

struct PanelBias {
  double size = 0;
  /// The correction is large and unsure, and could account for the whole correlation.
  bool hides_answer = false;
};

/// By how much the partial correlation of the first two `histories`, given the rest, is further
/// from 0 than in their bias-corrected autoregression. Of categories, it is the length of the
/// correlations between contrasts. Each level of `groups` has a mean; the series are among them.
///
/// Never negative: the correction is too noisy near a random walk to count as evidence of a link
/// (bench/studies/role-tests.R).
PanelBias panel_bias(const std::vector<History>& histories, const Variables& groups,
                     const Roles& roles, Control& control);

/// `correlation`, moved towards 0 by `bias`.
inline double less_bias(double correlation, double bias) {
  return std::copysign(std::max(std::abs(correlation) - bias, 0.0), correlation);
}

/// The same for a sum of squared correlations.
inline double squares_less_bias(double sum, double bias) {
  return bias > 0 ? std::pow(less_bias(std::sqrt(sum), bias), 2) : sum;
}

}  // namespace condep
