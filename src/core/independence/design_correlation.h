#pragma once

#include <cstddef>
#include <functional>

#include "core/independence/design.h"
#include "core/independence/result.h"

namespace condep {

/// Two residuals whose squares, each times its row's mass, sum to 1.
struct ResidualPair {
  static constexpr std::size_t kBlockRows = 512;

  std::size_t rows;
  double correlation;
  /// Writes both for at most a block of rows.
  std::function<void(std::size_t first, std::size_t count, double* x, double* y)> fill;
};

/// Sets the estimate to the correlation, with a standard error from its
/// influence function as in core/data/role_variance.h. Returns the t statistic of the slope of y on
/// x, whose sandwich variance is a survey regression's. Its degrees of freedom take the noise to be
/// as alike within a cluster as the residuals are (Imbens and Kolesar 2016).
double set_design_correlation(TestResult& result, const ResidualPair& pair, const Design& design);

}  // namespace condep
