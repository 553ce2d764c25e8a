#include "core/data/row_order.h"

#include <algorithm>
#include <cmath>

#include "core/data/ranks.h"
#include "core/linalg/eigen.h"

namespace condep {
namespace {

// bench/studies/undeclared-rows.R tries these on real tables.
constexpr std::size_t kRowsInspected = 4000;
// Of a wide table, fewer rows keep this look short beside the job itself.
constexpr std::size_t kValuesInspected = 80'000;
constexpr std::size_t kRowsInspectedIfWide = 200;
constexpr std::size_t kFewestInspected = 10;
constexpr double kAlikeCorrelation = 0.5;
constexpr double kWanderingCorrelation = 0.9;
// A random walk's mean squared change doubles from one row to two. A sorted column's stays.
constexpr double kWanderingGrowth = 1.5;

using Values = Eigen::Map<const Eigen::ArrayXd>;

double neighbour_correlation(const std::vector<double>& values) {
  const auto pairs = static_cast<Eigen::Index>(values.size()) - 1;
  const Values earlier(values.data(), pairs);
  const Values later(values.data() + 1, pairs);
  const auto x = earlier - earlier.mean();
  const auto y = later - later.mean();
  return (x * y).sum() / std::sqrt(x.square().sum()) / std::sqrt(y.square().sum());
}

bool wanders(std::vector<double>& values) {
  if (std::is_sorted(values.begin(), values.end()) ||
      std::is_sorted(values.rbegin(), values.rend())) {
    return false;
  }
  const auto count = static_cast<Eigen::Index>(values.size());
  const Values all(values.data(), count);
  const auto change = [&](int lag) { return all.tail(count - lag) - all.head(count - lag); };
  if (2 * (change(1) != 0).count() < count ||
      change(2).square().mean() <= kWanderingGrowth * change(1).square().mean()) {
    return false;
  }
  const Ranking ranking = rank_values(values.data(), values.size());
  const NormalScores score(values.size());
  for (Eigen::Index i = 0; i < count; ++i)
    values[i] = score(ranking.double_rank(ranking.group[i]) / 2.0);
  return neighbour_correlation(values) > kWanderingCorrelation;
}

}  // namespace

RowOrder inspect_row_order(const Table& table, Control& control) {
  RowOrder order;
  std::size_t numeric = 0;
  int alike = 0;
  std::vector<double> values;
  const std::size_t rows = std::min(table.rows, std::clamp(kValuesInspected / table.columns.size(),
                                                           kRowsInspectedIfWide, kRowsInspected));
  // In few rows of many columns, chance alone reaches about this many standard errors.
  const double chance = std::sqrt(2 * std::log(table.columns.size()) + 4);
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    if (table.kinds[j] != ColumnKind::kNumber) continue;
    control.check();
    ++numeric;
    values.assign(table.columns[j], table.columns[j] + rows);
    values.erase(
        std::remove_if(values.begin(), values.end(), [](double x) { return std::isnan(x); }),
        values.end());
    if (values.size() < kFewestInspected) continue;
    const double correlation = neighbour_correlation(values);
    if (!(correlation > kAlikeCorrelation)) continue;
    if (correlation > chance / std::sqrt(values.size())) ++alike;
    if (wanders(values)) order.wandering.push_back(static_cast<int>(j));
  }
  if (order.wandering.size() < 2 || 4 * order.wandering.size() < numeric) order.wandering.clear();
  order.neighbours_alike = alike >= 2;
  return order;
}

}  // namespace condep
