#include "core/moments/suspects.h"

#include <algorithm>
#include <cmath>

#include "core/support/distributions.h"

namespace condep {
namespace {

// The chance that Gaussian data have a row that is taken for a suspect.
constexpr double kWildRowChance = 1e-4;
// A normal variable is beyond this with a chance of 6e-5, so a smaller t statistic never counts.
constexpr double kLeastWildT = 4;
constexpr double kStrongSkewness = 1.25;

bool is_total(const double* values, std::size_t rows, std::size_t candidate) {
  // Exported totals are rounded, and may count a few rows that are not listed.
  constexpr double kSlack = 0.02;
  const double total = std::abs(values[candidate]);
  double sum = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (row == candidate || std::isnan(values[row])) continue;
    sum += std::abs(values[row]);
    if (!(std::abs(values[row]) < total) || sum > total * (1 + kSlack)) return false;
  }
  return sum > total * (1 - kSlack);
}

std::optional<std::size_t> totals_row(const Table& table) {
  constexpr std::size_t kFewestRows = 8;  // Among fewer, a row can be the sum by chance.
  if (table.rows < kFewestRows) return {};
  for (const std::size_t row : {std::size_t{0}, table.rows - 1}) {
    const std::size_t totals =
        std::count_if(table.columns.begin(), table.columns.end(),
                      [&](const double* values) { return is_total(values, table.rows, row); });
    if (totals >= 2 && 2 * totals >= table.columns.size()) return row;
  }
  return {};
}

/// The farthest value's share of the sum of squares, which has a beta distribution (Grubbs's test).
double farthest_share(const ColumnSummary& column) {
  const double z = (column.farthest - column.mean) / column.sd;
  return z * z * column.count / ((column.count - 1) * (column.count - 1));
}

bool is_wild(const ColumnSummary& column, double values) {
  const double share = farthest_share(column);
  const double df = column.count - 2;
  if (df * share < kLeastWildT * kLeastWildT * (1 - share)) return false;
  return share >= 1 || log_beta_tail(share, 0.5, df / 2) < std::log(kWildRowChance / values);
}

}  // namespace

bool is_skewed(const ColumnSummary& column, std::size_t among) {
  const double size = std::abs(column.skewness);
  return size > kStrongSkewness &&
         size / std::sqrt(6 / (column.count + 6)) > 4 + std::log(static_cast<double>(among)) / 2;
}

Suspects find_suspects(const Table& table, const std::vector<ColumnSummary>& columns) {
  Suspects found{totals_row(table), {}, {}};
  double values = 0;
  for (const ColumnSummary& column : columns) values += column.count;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (table.kinds[j] != ColumnKind::kNumber || columns[j].two_valued) continue;
    if (is_wild(columns[j], values)) found.wild.push_back(static_cast<int>(j));
    if (is_skewed(columns[j], columns.size())) found.skewed.push_back(static_cast<int>(j));
  }
  std::stable_sort(found.wild.begin(), found.wild.end(), [&](int a, int b) {
    return farthest_share(columns[a]) > farthest_share(columns[b]);
  });
  std::stable_sort(found.skewed.begin(), found.skewed.end(), [&](int a, int b) {
    return std::abs(columns[a].skewness) > std::abs(columns[b].skewness);
  });
  return found;
}

}  // namespace condep
