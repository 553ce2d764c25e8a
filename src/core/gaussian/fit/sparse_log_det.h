#pragma once

#include <optional>

#include "core/gaussian/fit/estimate.h"

namespace condep {

struct BoundedLogDet {
  double value;
  double error;  ///< at most, but for rounding
};

/// log det W in about the time of a sweep, where a factor of W would take p^3. It needs an estimate
/// whose K is zero on the gaps and close to the inverse of W, and gives nothing if K is too far
/// off.
std::optional<BoundedLogDet> sparse_log_det(const Estimate& estimate, Control& control);

}  // namespace condep
