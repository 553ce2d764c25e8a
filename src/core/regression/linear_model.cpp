#include "core/regression/linear_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/regression/strata.h"

namespace condep {

LinearModel::LinearModel(const RankedColumn& strata, Control& control)
    : control_(&control),
      rows_(strata.rows()),
      stratum_sizes_(group_sizes(strata)),
      terms_(&control) {
  if (strata.groups() > 1) stratum_ = strata.group;
}

bool LinearModel::is_constant_in_strata(const RankedColumn& column) const {
  if (stratum_.empty()) return column.groups() == 1;
  std::vector<int> group_of_stratum(stratum_sizes_.size(), RankedColumn::kMissing);
  for (std::size_t row = 0; row < rows_; ++row) {
    int& seen = group_of_stratum[stratum_[row]];
    if (seen != RankedColumn::kMissing && seen != column.group[row]) return false;
    seen = column.group[row];
  }
  return true;
}

void LinearModel::add(Series term) {
  std::vector<Series> terms;
  terms.push_back(std::move(term));
  add_each(std::move(terms), kCollinearShare);
}

void LinearModel::add_each(std::vector<Series> terms, double least_share) {
  Series originals;
  for (Series& term : terms) {
    control_->check();
    originals.push_back(inner(term, term));
    center(term);
  }
  terms_.add_each(std::move(terms), originals, least_share);
  noise_ = std::make_shared<RetainedNoise>();
}

Residuals LinearModel::residuals(Series column) const {
  const double original = inner(column, column);
  Residuals result{std::move(column), original};
  center(result.values);
  update(result);
  return result;
}

void LinearModel::update(Residuals& residuals) const {
  terms_.remove_from(residuals.values, residuals.terms_removed);
  residuals.terms_removed = terms_.size();
}

void LinearModel::add_to(Basis& basis, Residuals residuals) const {
  update(residuals);
  basis.add(std::move(residuals.values), residuals.original);
}

const RetainedNoise& LinearModel::retained_noise() const {
  if (!noise_->share.empty()) return *noise_;
  Series share = new_series(rows_);
  std::fill(share.begin(), share.end(), 1 - 1.0 / stratum_sizes_.front());
  for (std::size_t row = 0; row < stratum_.size(); ++row) {
    share[row] = 1 - 1.0 / stratum_sizes_[stratum_[row]];
  }
  const auto less_square = [](auto& out, const auto& left, const auto& term)
                               CONDEP_KERNEL { out = left - term * term; };
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    if (rows_ > kManyRows) control_->check();
    set_rows(share.data(), rows_, less_square, share.data(), terms_[index].data());
  }
  constexpr double kFittedExactly = 1e-8;
  Series weight = new_series(rows_);
  for (std::size_t row = 0; row < rows_; ++row) {
    if (share[row] > kFittedExactly) weight[row] = 1 / std::sqrt(share[row]);
  }
  return *noise_ = {std::move(share), std::move(weight)};
}

double LinearModel::residual_df() const {
  return static_cast<double>(rows()) - static_cast<double>(stratum_sizes_.size() + terms_.size());
}

void LinearModel::center(Series& values) const {
  if (stratum_.empty()) {
    subtract_mean(values);
    return;
  }
  std::vector<double> means(stratum_sizes_.size());
  for (std::size_t row = 0; row < rows(); ++row) means[stratum_[row]] += values[row];
  for (std::size_t stratum = 0; stratum < means.size(); ++stratum) {
    means[stratum] /= stratum_sizes_[stratum];
  }
  for (std::size_t row = 0; row < rows(); ++row) values[row] -= means[stratum_[row]];
}

}  // namespace condep
