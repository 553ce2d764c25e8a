#include "core/independence/linear/straight_model.h"

#include <utility>

#include "core/independence/result.h"
#include "core/regression/strata.h"

namespace condep {
namespace {

Series mass_of_rows(const Design& design, std::size_t rows) {
  if (design.counts == nullptr && design.weights == nullptr) return {};
  Series mass(rows, 1);
  for (const double* factor : {design.counts, design.weights}) {
    if (factor != nullptr) set_rows(mass.data(), rows, kMultiply, mass.data(), factor);
  }
  return mass;
}

LinearModel means_of_strata(const Cases& cases, const Series& mass, Control& control) {
  const Variable* largest = largest_category(cases.given());
  const double* weights = mass.empty() ? nullptr : mass.data();
  if (largest != nullptr) return {largest->ranked(), control, weights};
  return {cases.x().rows(), control, weights};
}

// The mass below each row, and half of that tied with it.
Series weighted_ranks(const RankedColumn& column, const Series& mass) {
  Series of_group(column.groups());
  for (int row = 0; row < column.rows(); ++row) of_group[column.group[row]] += mass[row];
  double below = 0;
  for (double& value : of_group) value = std::exchange(below, below + value) + value / 2;
  Series ranks = new_series(mass.size());
  for (int row = 0; row < column.rows(); ++row) ranks[row] = of_group[column.group[row]];
  return standardized(std::move(ranks));
}

}  // namespace

const Variable* largest_category(const Variables& given) {
  const Variable* largest = nullptr;
  for (const Variable* variable : given) {
    if (!variable->is_category()) continue;
    if (largest == nullptr || variable->levels() > largest->levels()) largest = variable;
  }
  return largest;
}

StraightModel::StraightModel(const Cases& cases, bool of_ranks, Control& control)
    : of_ranks_(of_ranks),
      mass_(mass_of_rows(cases.design(), cases.x().rows())),
      model_(means_of_strata(cases, mass_, control)) {
  const Variables given = cases.given();
  const Variable* largest = largest_category(given);
  for (const Variable* variable : given) {
    if (variable == largest) continue;
    if (variable->is_category() && model_.is_constant_in_strata(variable->ranked())) continue;
    for (int level = 1; level <= variable->linear_terms(); ++level) {
      model_.add(term(*variable, level));
    }
  }
}

Series StraightModel::term(const Variable& variable, int level) const {
  if (variable.is_category()) return indicator(variable.ranked(), level);
  if (of_ranks_) {
    return mass_.empty() ? variable.standard_ranks() : weighted_ranks(variable.ranked(), mass_);
  }
  Series values = new_series(variable.rows());
  variable.standardizer().apply(variable.values(), values.size(), values.data());
  return values;
}

Basis StraightModel::residuals(const Variable& variable, std::size_t most) const {
  Basis basis;
  if (static_cast<std::size_t>(variable.linear_terms()) > most) {
    const Features pooled = Features::of_category(variable.ranked(), most + 1);
    for (std::size_t index = 0; index < pooled.size(); ++index) {
      model_.add_to(basis, model_.residuals(pooled.column(index)));
    }
    return basis;
  }
  for (int level = 1; level <= variable.linear_terms(); ++level) {
    model_.add_to(basis, model_.residuals(term(variable, level)));
  }
  return basis;
}

double StraightModel::correlation(const Variable& x, const Variable& y) const {
  const Basis of_x = residuals(x);
  const Basis of_y = residuals(y);
  if (of_x.size() == 0 || of_y.size() == 0) return TestResult::kUnknown;
  return as_correlation(inner(of_x[0], of_y[0]));
}

}  // namespace condep
