#include "core/data/role_variance.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace condep {

RoleVariance::RoleVariance(const Roles& roles, std::size_t rows) : roles_(roles), rows_(rows) {
  for (std::size_t row = 0; row < rows; ++row) {
    total_mass_ += mass(row);
    cases_ += count(row);
  }
  units_ = cases_;
  if (roles.cluster == nullptr || roles.steps != nullptr || rows == 0) return;
  unit_of_row_.assign(roles.cluster, roles.cluster + rows);
  std::vector<int> place(*std::max_element(roles.cluster, roles.cluster + rows) + 1);
  for (const int code : unit_of_row_) place[code] = 1;
  std::partial_sum(place.begin(), place.end(), place.begin());
  for (int& code : unit_of_row_) code = place[code] - 1;
  units_ = place.back();
}

std::vector<double> RoleVariance::unit_totals(const double* influence, bool centred) const {
  double mean = 0;
  double correction = 1;
  if (centred) {
    for (std::size_t row = 0; row < rows_; ++row) mean += mass(row) * influence[row];
    mean /= units_;
    correction = std::sqrt(units_ / (units_ - 1));
  }
  std::vector<double> totals(has_clusters() ? static_cast<std::size_t>(units_) : rows_);
  if (has_clusters()) {
    for (std::size_t row = 0; row < rows_; ++row) {
      totals[unit_of_row_[row]] += mass(row) * influence[row];
    }
    for (double& total : totals) total = correction * (total - mean);
  } else {
    for (std::size_t row = 0; row < rows_; ++row) {
      totals[row] = correction * std::sqrt(count(row)) * (weight(row) * influence[row] - mean);
    }
  }
  return totals;
}

double RoleVariance::variance(const double* influence) const {
  const std::vector<double> totals = unit_totals(influence);
  return std::inner_product(totals.begin(), totals.end(), totals.begin(), 0.0);
}

double RoleVariance::df(const double* lever) const {
  std::vector<double> of_cluster(has_clusters() ? static_cast<std::size_t>(units_) : 0);
  EffectiveUnits units;
  for (std::size_t row = 0; row < rows_; ++row) {
    const double root = weight(row) * (lever ? lever[row] : 1);
    if (has_clusters()) {
      of_cluster[unit_of_row_[row]] += count(row) * (root * root);
    } else {
      units.add(root * root, count(row));
    }
  }
  for (const double part : of_cluster) units.add(part);
  return units.df();
}

}  // namespace condep
