#include "core/independence/linear_test.h"

#include <algorithm>
#include <cmath>

#include "core/independence/evidence.h"

namespace condep {
namespace {

Basis residual_terms(const Variable& variable, const LinearModel& model, Control& control) {
  Basis basis;
  for (std::size_t index = 0; index < variable.linear_terms(); ++index) {
    control.check();
    model.add_residuals(variable.linear_term(index), basis);
  }
  return basis;
}

// The category with the most levels is taken out as strata, at no cost for each level.
LinearModel regression_on(const Variables& given, std::size_t rows, Control& control) {
  const Variable* largest = nullptr;
  for (const Variable* variable : given) {
    if (!variable->is_category()) continue;
    if (largest == nullptr || variable->ranked().groups() > largest->ranked().groups()) {
      largest = variable;
    }
  }
  LinearModel model = largest != nullptr ? LinearModel(largest->ranked()) : LinearModel(rows);
  for (const Variable* variable : given) {
    if (variable == largest) continue;
    for (std::size_t index = 0; index < variable->linear_terms(); ++index) {
      control.check();
      model.add(variable->linear_term(index));
    }
  }
  return model;
}

}  // namespace

TestResult linear_test(const Variable& x, const Variable& y, const Variables& given,
                       Control& control) {
  TestResult result;
  const LinearModel model = regression_on(given, x.rows(), control);
  const Basis x_basis = residual_terms(x, model, control);
  const Basis y_basis = residual_terms(y, model, control);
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
    result.pattern = LinkPattern::kGroups;
    set_association(result, df * sum - result.df, 2 * result.df, df * smaller);
  } else {
    result.pattern = LinkPattern::kMonotone;
    set_correlation(result, inner(x_basis[0], y_basis[0]), df);
    result.statistic = std::copysign(std::sqrt(result.statistic), result.estimate);
  }
  return result;
}

}  // namespace condep
