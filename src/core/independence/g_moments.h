#pragma once

#include <vector>

namespace condep {

struct NullMoments {
  double mean = 0;
  double variance = 0;
};

/// The mean and variance of the likelihood-ratio statistic G over all tables with these positive
/// margins, under independence. They are far from those of a chi-square when cells are sparse.
NullMoments g_moments(const std::vector<int>& row_totals, const std::vector<int>& column_totals);

}  // namespace condep
