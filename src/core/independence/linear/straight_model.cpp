#include "core/independence/linear/straight_model.h"

#include <utility>

#include "core/independence/linear/term_space.h"
#include "core/independence/result.h"
#include "core/regression/strata.h"

namespace condep {
namespace {

Series mass_of_rows(const Design& design, std::size_t rows) {
  if (!design.has_mass()) return {};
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

double PartialCorrelations::operator()(const Cases& cases) {
  // Keeps the memory of a thread near 30 MB.
  constexpr std::size_t kMostRowsKept = 4'000'000;
  const bool is_alike = has_every_row_ && cases.has_every_row() && cases.given() == given_;
  if (!is_alike || residuals_.size() * cases.x().rows() > kMostRowsKept) residuals_.clear();
  if (!is_alike) {
    model_.emplace(cases, of_ranks_, control_);
    given_ = cases.given();
    has_every_row_ = cases.has_every_row();
  }
  const Basis& x = residuals(cases.x());
  const Basis& y = residuals(cases.y());
  if (x.size() == 0 || y.size() == 0) return TestResult::kUnknown;
  return cases.full_design(false, control_).bias.corrected(as_correlation(inner(x[0], y[0])));
}

const Basis& PartialCorrelations::residuals(const Variable& variable) {
  const auto [entry, is_new] = residuals_.try_emplace(&variable);
  if (is_new) entry->second = model_->residuals(variable);
  return entry->second;
}

}  // namespace condep
