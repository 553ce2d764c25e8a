#include "core/independence/linear_test.h"

#include <algorithm>
#include <cmath>

#include "core/independence/evidence.h"

namespace condep {
namespace {

std::vector<Series> design_columns(const Variable& variable) {
  if (!variable.is_category()) return {variable.standard_values()};
  const RankedColumn& levels = variable.ranked();
  std::vector<Series> indicators(levels.groups() - 1, Series(levels.rows()));
  for (int row = 0; row < levels.rows(); ++row) {
    if (levels.group[row] > 0) indicators[levels.group[row] - 1][row] = 1;
  }
  return indicators;
}

// The category with the most levels is taken out as strata, at no cost for each level.
Regression regression_on(const Variables& given, std::size_t rows) {
  const Variable* largest = nullptr;
  for (const Variable* variable : given) {
    if (!variable->is_category()) continue;
    if (largest == nullptr || variable->ranked().groups() > largest->ranked().groups()) {
      largest = variable;
    }
  }
  Regression model = largest != nullptr ? Regression(largest->ranked()) : Regression(rows);
  for (const Variable* variable : given) {
    if (variable == largest) continue;
    for (Series& column : design_columns(*variable)) model.add(std::move(column));
  }
  return model;
}

}  // namespace

TestResult linear_test(const Variable& x, const Variable& y, const Variables& given) {
  TestResult result;
  const Regression model = regression_on(given, x.rows());
  const Basis x_basis = model.residual_basis(design_columns(x));
  const Basis y_basis = model.residual_basis(design_columns(y));
  const auto x_size = static_cast<double>(x_basis.size());
  const auto y_size = static_cast<double>(y_basis.size());
  const double smaller = std::min(x_size, y_size);
  const double df = model.residual_df();
  if (smaller == 0 || df <= std::max(x_size, y_size)) return result;

  double sum = 0;
  for (const Series& column : y_basis.vectors()) sum += x_basis.explained(column);
  sum = std::min(sum, smaller);
  result.log_p = log_pillai_tail(sum, x_size, y_size, df);
  result.df = x_size * y_size;
  result.residual_df = smaller * (df - std::max(x_size, y_size));
  result.statistic = sum / (smaller - sum) * result.residual_df / result.df;

  if (x.is_category() || y.is_category()) {
    result.pattern = Pattern::kGroups;
    set_association(result, df * sum - result.df, 2 * result.df, df * smaller);
  } else {
    result.pattern = Pattern::kMonotone;
    set_correlation(result, inner(x_basis[0], y_basis[0]), df);
    result.statistic = std::copysign(std::sqrt(result.statistic), result.estimate);
  }
  return result;
}

}  // namespace condep
