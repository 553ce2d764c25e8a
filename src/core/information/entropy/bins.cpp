#include "core/information/entropy/bins.h"

#include <algorithm>
#include <limits>

#include "core/data/ranks.h"

namespace condep {

std::vector<int> equal_width_bins(const double* values, std::size_t count, int bins) {
  // Halves keep the width finite for any finite values.
  const Range range = range_of(values, count);
  const double low = range.low / 2;
  const double high = range.high / 2;
  std::vector<int> result(count);
  if (!(low < high)) return result;
  // A value on an edge belongs to the upper bin in any units, however rounding moved it.
  constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
  const double rounding = std::min(8 * kEpsilon * std::max(-low, high) / (high - low), 0.01 / bins);
  std::transform(values, values + count, result.begin(), [=](double value) {
    const double bin = ((value / 2 - low) / (high - low) + rounding) * bins;
    return std::min(static_cast<int>(bin), bins - 1);
  });
  return result;
}

}  // namespace condep
