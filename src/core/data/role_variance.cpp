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

double RoleVariance::df(const double* lever, const double* residuals) const {
  std::vector<LeverSums> clusters(has_clusters() ? static_cast<std::size_t>(units_) : 0);
  EffectiveUnits cases;
  for (std::size_t row = 0; row < rows_; ++row) {
    const double weighted = weight(row) * (lever ? lever[row] : 1);
    if (has_clusters()) {
      clusters[unit_of_row_[row]].add(count(row), weighted, residuals ? residuals[row] : 0);
    } else {
      cases.add(weighted * weighted, count(row));
    }
  }
  return has_clusters() ? cluster_df(clusters) : cases.df();
}

double cluster_df(const std::vector<LeverSums>& clusters) {
  double cases = 0;
  double pairs = 0;
  double squares = 0;
  double products = 0;
  for (const LeverSums& sums : clusters) {
    cases += sums.cases;
    pairs += sums.cases * (sums.cases - 1);
    squares += sums.noise_square;
    products += sums.noise * sums.noise - sums.noise_square;
  }
  // The mean product of two noises of one cluster, over the mean square.
  const double alike =
      products > 0 && pairs > 0 ? std::min(1.0, products / pairs * cases / squares) : 0;
  EffectiveUnits units;
  for (const LeverSums& sums : clusters) {
    units.add((1 - alike) * sums.lever_square + alike * sums.lever * sums.lever);
  }
  return units.df();
}

}  // namespace condep
