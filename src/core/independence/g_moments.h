#pragma once

#include <vector>

namespace condep {

/// Cumulants, so those of independent tables add up.
struct NullMoments {
  double mean = 0;
  double variance = 0;
  double third = 0;
};

/// The moments of the likelihood-ratio statistic G over all tables with these margins of two or
/// more positive totals, under independence. They are far from those of a chi-square when cells are
/// sparse. The mean is exact; the others are exact for the smallest tables and approximate for the
/// rest.
NullMoments g_moments(const std::vector<int>& row_totals, const std::vector<int>& column_totals);

}  // namespace condep
