#include "core/independence/discrete/g_moments.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

#include "core/information/entropy/discrete.h"

namespace condep {
namespace {

using Cell = GMoments::Cell;
using Margin = GMoments::Margin;

void find_distinct(const Counts& sorted_totals, std::vector<Margin>& margins) {
  margins.clear();
  for (const Count count : sorted_totals) {
    const auto total = static_cast<double>(count);
    if (margins.empty() || margins.back().total != total) margins.push_back({total, 0});
    ++margins.back().copies;
  }
}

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

// Visits every table with the given margins, filling it cell by cell.
class TableEnumeration {
 public:
  TableEnumeration(const Counts& row_totals, const Counts& column_totals)
      : rows_(row_totals.begin(), row_totals.end()),
        columns_(column_totals.begin(), column_totals.end()) {
    const int n = std::accumulate(rows_.begin(), rows_.end(), 0);
    double margin_part = times_log(n);
    for (const int total : rows_) margin_part -= times_log(total);
    for (const int total : columns_) margin_part -= times_log(total);
    fill(0, 0, 1, 2 * margin_part);
  }

  NullMoments moments() const {
    const double mean = power_sums_[1] / power_sums_[0];
    const double variance = power_sums_[2] / power_sums_[0] - mean * mean;
    return {mean, variance, power_sums_[3] / power_sums_[0] - mean * (3 * variance + mean * mean)};
  }

 private:
  // A table's probability is proportional to `weight`, one over the factorials of its counts.
  void fill(std::size_t row, std::size_t column, double weight, double g) {
    if (row == rows_.size()) {
      for (double& sum : power_sums_) sum += std::exchange(weight, weight * g);
    } else if (rows_[row] == 0) {
      fill(row + 1, 0, weight, g);
    } else if (column < columns_.size()) {
      for (int count = 0; count <= std::min(rows_[row], columns_[column]); weight /= ++count) {
        rows_[row] -= count;
        columns_[column] -= count;
        fill(row, column + 1, weight, g + 2 * times_log(count));
        rows_[row] += count;
        columns_[column] += count;
      }
    }
  }

  std::vector<int> rows_;  // What is left to place.
  std::vector<int> columns_;
  std::array<double, 4> power_sums_{};
};

}  // namespace

NullMoments GMoments::operator()(const Counts& row_totals, const Counts& column_totals) {
  // There are then at most 7! tables, and usually a few dozen.
  constexpr int kMostToEnumerate = 7;
  const Count total = std::accumulate(row_totals.begin(), row_totals.end(), Count{0});
  if (total > kMostToEnumerate) {
    find_distinct(row_totals, rows_);
    find_distinct(column_totals, columns_);
    return by_cell(static_cast<double>(total));
  }
  // The totals as digits. Both margins have one sum, which shows where the second starts.
  const auto add_digit = [](std::uint64_t key, Count digit) {
    return key * (kMostToEnumerate + 1) + digit;
  };
  std::uint64_t key =
      std::accumulate(row_totals.begin(), row_totals.end(), std::uint64_t{0}, add_digit);
  key = std::accumulate(column_totals.begin(), column_totals.end(), key, add_digit);
  const auto [entry, is_new] = tiny_tables_.try_emplace(key);
  if (is_new) entry->second = TableEnumeration(row_totals, column_totals).moments();
  return entry->second;
}

Cell GMoments::sparse_cell(double row, double column, double n, double count_variance) {
  // In larger strata the same cell seldom comes twice.
  constexpr int kSmall = 128;
  if (n >= kSmall) return cell_by_summing(row, column, n, count_variance);
  const auto [least, most] = std::minmax(row, column);
  const auto [entry, is_new] =
      small_cells_.try_emplace(static_cast<int>((n * kSmall + most) * kSmall + least));
  if (is_new) entry->second = cell_by_summing(least, most, n, count_variance);
  return entry->second;
}

NullMoments GMoments::by_cell(double n) {
  // From here on the series in 1 / e is good to about a part in a thousand.
  constexpr double kWellFilled = 12;

  // The mean is a sum over cells. The variance has a part that is linear in the counts, which is
  // exact, and a rest in which each cell stands for its share of the degrees of freedom.
  NullMoments moments;
  double slope_squares = 0;
  double row_squares = 0;
  double mean_slope = 0;
  column_slopes_.assign(columns_.size(), 0);
  for (const Margin& row : rows_) {
    const double p = row.total / n;
    double row_slope = 0;
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const double q = columns_[j].total / n;
      const double expected = n * p * q;
      const double spread = (1 - p) * (1 - q) * n / (n - 1);
      const Cell cell = expected * spread >= kWellFilled
                            ? cell_by_series(expected, spread, (1 - 2 * p) * (1 - 2 * q))
                            : sparse_cell(row.total, columns_[j].total, n, expected * spread);
      const double copies = row.copies * columns_[j].copies;
      moments.mean += copies * cell.mean;
      moments.variance += copies * cell.residual_variance / spread;
      slope_squares += copies * p * q * cell.slope * cell.slope;
      row_slope += columns_[j].copies * q * cell.slope;
      column_slopes_[j] += row.copies * p * cell.slope;
    }
    row_squares += row.copies * p * row_slope * row_slope;
    mean_slope += row.copies * p * row_slope;
  }

  // Only the part of the slopes that is not a row effect plus a column effect moves G.
  double interaction = slope_squares - row_squares + mean_slope * mean_slope;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    interaction -=
        columns_[j].copies * columns_[j].total / n * column_slopes_[j] * column_slopes_[j];
  }
  moments.variance += std::max(interaction, 0.0) * n * n / (n - 1);
  // However sparse the table, G's far tail falls no faster than a chi-square's, whose third
  // cumulant is four times its variance.
  moments.third = moments.variance * std::max(4.0, 2 * moments.variance / moments.mean);
  return moments;
}

}  // namespace condep
