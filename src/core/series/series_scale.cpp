#include "core/series/series_scale.h"

#include <cmath>
#include <limits>

#include "core/data/lags.h"
#include "core/data/ranks.h"

namespace condep {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
// Errors with a smaller share of the sum of squares are rounding.
constexpr double kNoErrors = 1e-12;

double known_products(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
  for (std::size_t row = 0; row < a.size(); ++row) sum += std::isnan(a[row]) ? 0 : a[row] * b[row];
  return sum;
}

std::vector<double> scores_of(const double* values, std::size_t rows) {
  const Ranking ranking = rank_values(values, rows);
  const NormalScores score(ranking.observed());
  std::vector<double> scores(rows, kUnknown);
  for (const int row : ranking.order) {
    scores[row] = score(ranking.double_rank(ranking.group[row]) / 2.0);
  }
  return scores;
}

/// How alike the sizes of successive errors of an autoregression are, by their ranks; -1 for none.
double unsteadiness(std::vector<double> values, const Roles& roles) {
  const std::size_t rows = values.size();
  const std::vector<std::size_t> starts = series_starts(rows, roles);
  std::vector<double> before = lagged_values(values.data(), rows, roles, 1);
  for (std::size_t row = 0; row < rows; ++row) {
    if (std::isnan(values[row] + before[row])) values[row] = before[row] = kUnknown;
  }
  center_series(values.data(), starts);
  center_series(before.data(), starts);
  const double slope = known_products(values, before) / known_products(before, before);
  const double total = known_products(values, values);
  for (std::size_t row = 0; row < rows; ++row) values[row] -= slope * before[row];
  if (!(known_products(values, values) > kNoErrors * total)) return -1;
  // Single precision keeps the ties that rounding would break.
  for (double& value : values) value = static_cast<float>(std::abs(value));
  values = scores_of(values.data(), rows);
  center_series(values.data(), {0, rows});
  return autocorrelation(values, roles);
}

}  // namespace

std::vector<double> steadier_scale(const double* values, std::size_t rows, const Roles& roles) {
  std::vector<double> plain(values, values + rows);
  std::vector<double> scores = scores_of(values, rows);
  // Scores that differ by less than half a standard error do as well, and resist outliers.
  const double margin = 0.5 / std::sqrt(static_cast<double>(rows));
  return unsteadiness(plain, roles) + margin < unsteadiness(scores, roles) ? plain : scores;
}

void fill_by_forecasts(std::vector<double>& values, const Roles& roles) {
  const double slope = autocorrelation(values, roles);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) values[row] = roles.has_lag(row, 1) ? slope * values[row - 1] : 0;
  }
}

double autocorrelation(const std::vector<double>& values, const Roles& roles) {
  double product = 0;
  double now = 0;
  double before = 0;
  for (std::size_t row = 1; row < values.size(); ++row) {
    if (!roles.has_lag(row, 1) || std::isnan(values[row] + values[row - 1])) continue;
    product += values[row] * values[row - 1];
    now += values[row] * values[row];
    before += values[row - 1] * values[row - 1];
  }
  return product == 0 ? 0 : product / std::sqrt(now * before);
}

}  // namespace condep
