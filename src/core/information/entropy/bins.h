#pragma once

#include <cstddef>
#include <vector>

namespace condep {

/// The bin of each value, counted from 0, among `bins` of equal width that span the values. A bin
/// includes its lower edge, and the last one also the maximum. No value is missing.
std::vector<int> equal_width_bins(const double* values, std::size_t count, int bins);

}  // namespace condep
