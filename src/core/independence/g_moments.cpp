#include "core/independence/g_moments.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace condep {
namespace {

// Rows (or columns) with one total behave alike, and there are at most sqrt(2 n) different totals.
struct Margin {
  double total;
  double copies;
};

std::vector<Margin> distinct(std::vector<int> totals) {
  std::sort(totals.begin(), totals.end());
  std::vector<Margin> margins;
  for (const int total : totals) {
    if (margins.empty() || margins.back().total != total) margins.push_back({1.0 * total, 0});
    ++margins.back().copies;
  }
  return margins;
}

// A cell with the hypergeometric count o adds f = 2 (o log(o / e) - o + e) to G.
struct Cell {
  double mean;
  /// Of the regression of f on o.
  double slope;
  double residual_variance;
};

Cell cell_by_series(double expected, double spread, double skew) {
  const double mean = spread + (spread * spread / 2 - spread * skew / 3) / expected;
  return {mean, (skew - spread) / expected, 2 * mean * mean};
}

Cell cell_by_summing(double row, double column, double n, double count_variance) {
  constexpr double kNegligible = 1e-10;
  const double expected = row * column / n;
  double mass = 0;
  double sum = 0;
  double sum_of_squares = 0;
  double sum_with_count = 0;
  const auto include = [&](double o, double weight) {
    const double f = 2 * ((o > 0 ? o * std::log(o / expected) : 0) - o + expected);
    mass += weight;
    sum += weight * f;
    sum_of_squares += weight * f * f;
    sum_with_count += weight * f * (o - expected);
  };
  const auto ratio_to_next = [&](double o) {
    return (row - o) * (column - o) / ((o + 1) * (n - row - column + o + 1));
  };

  const double mode = std::floor((row + 1) * (column + 1) / (n + 2));
  double weight = 1;
  for (double o = mode; weight > kNegligible; ++o) {
    include(o, weight);
    weight *= ratio_to_next(o);
  }
  weight = 1;
  for (double o = mode - 1; o >= std::max(0.0, row + column - n) && weight > kNegligible; --o) {
    weight /= ratio_to_next(o);
    include(o, weight);
  }

  const double mean = sum / mass;
  const double slope = sum_with_count / mass / count_variance;
  const double residual = sum_of_squares / mass - mean * mean - slope * slope * count_variance;
  return {mean, slope, std::max(residual, 0.0)};
}

}  // namespace

NullMoments g_moments(const std::vector<int>& row_totals, const std::vector<int>& column_totals) {
  if (row_totals.size() < 2 || column_totals.size() < 2) return {};
  // From here on the series in 1 / e is good to about a part in a thousand.
  constexpr double kWellFilled = 12;
  const double n = std::accumulate(row_totals.begin(), row_totals.end(), 0.0);
  const std::vector<Margin> rows = distinct(row_totals);
  const std::vector<Margin> columns = distinct(column_totals);

  // The mean is a sum over cells. The variance has a part that is linear in the counts, which is
  // exact, and a rest in which each cell stands for its share of the degrees of freedom.
  NullMoments moments;
  double slope_squares = 0;
  double row_squares = 0;
  double mean_slope = 0;
  std::vector<double> column_slopes(columns.size());
  for (const Margin& row : rows) {
    const double p = row.total / n;
    double row_slope = 0;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const double q = columns[j].total / n;
      const double expected = n * p * q;
      const double spread = (1 - p) * (1 - q) * n / (n - 1);
      const Cell cell = expected * spread >= kWellFilled
                            ? cell_by_series(expected, spread, (1 - 2 * p) * (1 - 2 * q))
                            : cell_by_summing(row.total, columns[j].total, n, expected * spread);
      const double copies = row.copies * columns[j].copies;
      moments.mean += copies * cell.mean;
      moments.variance += copies * cell.residual_variance / spread;
      slope_squares += copies * p * q * cell.slope * cell.slope;
      row_slope += columns[j].copies * q * cell.slope;
      column_slopes[j] += row.copies * p * cell.slope;
    }
    row_squares += row.copies * p * row_slope * row_slope;
    mean_slope += row.copies * p * row_slope;
  }

  // Only the part of the slopes that is not a row effect plus a column effect moves G.
  double interaction = slope_squares - row_squares + mean_slope * mean_slope;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    interaction -= columns[j].copies * columns[j].total / n * column_slopes[j] * column_slopes[j];
  }
  moments.variance += std::max(interaction, 0.0) * n * n / (n - 1);
  return moments;
}

}  // namespace condep
