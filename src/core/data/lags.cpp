#include "core/data/lags.h"

#include <cmath>
#include <limits>

namespace condep {

std::vector<double> lagged_values(const double* values, std::size_t rows, const Roles& roles,
                                  int lag) {
  std::vector<double> lagged(rows, std::numeric_limits<double>::quiet_NaN());
  for (std::size_t row = 0; row < rows; ++row) {
    if (roles.has_lag(row, lag)) lagged[row] = values[row - lag];
  }
  return lagged;
}

std::vector<std::size_t> series_starts(std::size_t rows, const Roles& roles) {
  std::vector<std::size_t> starts{0};
  for (std::size_t row = 1; roles.cluster != nullptr && row < rows; ++row) {
    if (roles.cluster[row] != roles.cluster[row - 1]) starts.push_back(row);
  }
  starts.push_back(rows);
  return starts;
}

void center_series(double* values, const std::vector<std::size_t>& starts, const double* weights) {
  for (std::size_t series = 0; series + 1 < starts.size(); ++series) {
    double sum = 0;
    double total = 0;
    for (std::size_t row = starts[series]; row < starts[series + 1]; ++row) {
      if (std::isnan(values[row])) continue;
      const double weight = weights == nullptr ? 1 : weights[row];
      sum += weight * values[row];
      total += weight;
    }
    if (total == 0) continue;
    const double mean = sum / total;
    for (std::size_t row = starts[series]; row < starts[series + 1]; ++row) values[row] -= mean;
  }
}

}  // namespace condep
