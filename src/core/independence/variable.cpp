#include "core/independence/variable.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/independence/components.h"
#include "core/independence/strata.h"
#include "core/information/copies.h"

namespace condep {

Variable::Variable(const double* values, std::size_t rows, ColumnKind kind)
    : values_(values),
      rows_(rows),
      kind_(kind),
      complete_(std::none_of(values, values + rows, [](double v) { return std::isnan(v); })) {}

Variable::Variable(Series values)
    : own_values_(std::move(values)), values_(own_values_.data()), rows_(own_values_.size()) {}

Variable::Variable(const Variable& whole, const std::vector<int>& destination, std::size_t rows)
    : own_values_(rows),
      values_(own_values_.data()),
      rows_(rows),
      kind_(whole.kind_),
      whole_(&whole),
      destination_(&destination) {
  for (std::size_t row = 0; row < whole.rows_; ++row) {
    if (destination[row] != RankedColumn::kMissing)
      own_values_[destination[row]] = whole.values_[row];
  }
}

Variable::Variable(const Variable& whole, const RankedColumn& thinned)
    : own_values_(thinned.rows()),
      values_(own_values_.data()),
      rows_(own_values_.size()),
      kind_(whole.kind_) {
  for (std::size_t row = 0; row < rows_; ++row) {
    own_values_[row] = whole.values_[whole.ranked().first_row(thinned.group[row])];
  }
}

const RankedColumn& Variable::ranked() const {
  return ranked_.get([&] {
    if (whole_ == nullptr) return rank_column(values_, rows_, kind_);
    RankedColumn part;
    move_rows(whole_->ranked(), *destination_, static_cast<int>(rows_), part);
    return part;
  });
}

const Series& Variable::standard_values() const {
  return standard_values_.get([&] { return standardized({values_, values_ + rows_}); });
}

const Series& Variable::standard_ranks() const {
  return standard_ranks_.get([&] {
    const RankedColumn& column = ranked();
    Series ranks(rows_);
    for (std::size_t row = 0; row < rows_; ++row)
      ranks[row] = column.double_rank(column.group[row]);
    return standardized(std::move(ranks));
  });
}

Series Variable::linear_term(std::size_t index) const {
  return is_category() ? indicator(ranked(), static_cast<int>(index) + 1) : standard_values();
}

const Features& Variable::features() const {
  return features_.get([&] {
    return is_category() ? Features::of_category(ranked())
                         : Features::of_number(ranked(), feature_count(rows_));
  });
}

const Predictors& Variable::predictors() const {
  return predictors_.get([&] {
    if (is_category()) return Predictors{features().columns(), {}, {}};
    return predictors_of_number(ranked(), standard_values(), features().column(0));
  });
}

std::vector<std::unique_ptr<Variable>> variables_of(const Table& table) {
  std::vector<std::unique_ptr<Variable>> variables(table.columns.size());
  for (std::size_t j = 0; j < variables.size(); ++j) {
    variables[j] = std::make_unique<Variable>(table.columns[j], table.rows, table.kinds[j]);
  }
  return variables;
}

CompleteCases::CompleteCases(Variables variables) : variables_(std::move(variables)) {
  const auto is_complete = [](const Variable* variable) { return variable->is_complete(); };
  if (std::all_of(variables_.begin(), variables_.end(), is_complete)) return;

  int kept = 0;
  destination_.resize(rows());
  for (std::size_t row = 0; row < destination_.size(); ++row) {
    const auto is_missing = [&](const Variable* v) { return std::isnan(v->values()[row]); };
    const bool has_hole = std::any_of(variables_.begin(), variables_.end(), is_missing);
    destination_[row] = has_hole ? RankedColumn::kMissing : kept++;
  }
  for (const Variable*& variable : variables_) {
    subsets_.push_back(std::make_unique<Variable>(*variable, destination_, kept));
    variable = subsets_.back().get();
  }
}

void CompleteCases::drop_copies() {
  const auto has_ties = [](const Variable* variable) { return variable->ranked().has_ties(); };
  if (!std::all_of(variables_.begin(), variables_.end(), has_ties)) return;
  RankedColumns columns;
  for (const Variable* variable : variables_) columns.push_back(&variable->ranked());
  CopyFilter filter;
  const RankedColumns& thinned = filter.apply(columns);
  // A few equal rows, as when people tick the same box throughout, do not disturb a test.
  constexpr double kHarmlessShare = 0.05;
  if (thinned.front()->rows() >= (1 - kHarmlessShare) * columns.front()->rows()) return;
  for (std::size_t j = 0; j < variables_.size(); ++j) {
    subsets_.push_back(std::make_unique<Variable>(*variables_[j], *thinned[j]));
    variables_[j] = subsets_.back().get();
  }
}

Variables CompleteCases::from(std::size_t first) const {
  return {variables_.begin() + static_cast<std::ptrdiff_t>(first), variables_.end()};
}

}  // namespace condep
