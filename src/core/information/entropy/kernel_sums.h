#pragma once

#include <cstddef>
#include <vector>

#include "core/support/control.h"

namespace condep {

/// With more dimensions than this a grid is too large, and kernel_sums() takes quadratic time.
constexpr int kMostGridDimensions = 3;

/// For each of `count` points, the sum over the other points of exp(-distance^2 / 2). `points`
/// holds their coordinates point after point. Large sums come from a grid, to about 1%.
std::vector<double> kernel_sums(const std::vector<double>& points, std::size_t count,
                                Control& control);

}  // namespace condep
