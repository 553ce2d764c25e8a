#include "core/series/lag_design.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/data/lags.h"
#include "core/linalg/kernels.h"

namespace condep {
namespace {

// What adjusting leaves of a sum of squares below this share is rounding error.
constexpr double kAdjustedAway = 1e-18;

}  // namespace

FixedTerms::FixedTerms(const Table& given, std::size_t rows, const Roles& roles)
    : is_complete(rows) {
  groupings.push_back(roles.cluster ? Grouping(roles.cluster, roles.cluster + rows)
                                    : Grouping(rows));
  for (std::size_t row = 0; row < rows; ++row) is_complete[row] = roles.has_lag(row, roles.lags);
  for (std::size_t j = 0; j < given.columns.size(); ++j) {
    const bool is_number = given.kinds[j] == ColumnKind::kNumber;
    for (int lag = 0; lag <= roles.lags; ++lag) {
      std::vector<double> values = lagged_values(given.columns[j], rows, roles, lag);
      if (is_number) center_series(values.data(), {0, rows});
      for (std::size_t row = 0; row < rows; ++row) {
        if (std::isnan(values[row])) values[row] = 0, is_complete[row] = false;
      }
      if (is_number) {
        numbers.push_back(std::move(values));
      } else {
        groupings.push_back(grouping_of(values.data(), rows));
      }
    }
  }
}

LagDesign::LagDesign(const Eigen::MatrixXd& candidates, const FixedTerms& fixed,
                     Eigen::VectorXd mass, Control& control)
    : candidates_(candidates),
      fixed_(fixed),
      control_(control),
      mass_(std::move(mass)),
      rows_(static_cast<double>((mass_.array() > 0).count())),
      squares_(candidates.cols()),
      adjusted_(candidates.cols()),
      products_(candidates.cols()) {
  std::vector<Grouping> used(fixed.groupings.size());
  for (std::size_t k = 0; k < used.size(); ++k) {
    for (Eigen::Index row = 0; row < mass_.size(); ++row) {
      if (mass_[row] > 0) used[k].push_back(fixed.groupings[k][row]);
    }
  }
  for (const std::vector<double>& number : fixed.numbers) {
    const Eigen::VectorXd left =
        adjusted(Eigen::Map<const Eigen::VectorXd>(number.data(), mass_.size()));
    if (square(left) > 0) basis_.emplace_back(left / std::sqrt(square(left)));
  }
  fixed_degrees_ = group_degrees(used) + static_cast<double>(basis_.size());
  for (Eigen::Index k = 0; k < candidates.cols(); ++k) {
    squares_[k] = square(adjusted(candidates.col(k)));
  }
}

double LagDesign::square(const Eigen::VectorXd& adjusted) const {
  return mass_.dot(adjusted.cwiseAbs2());
}

Eigen::VectorXd LagDesign::adjusted(const Eigen::VectorXd& values) const {
  Eigen::VectorXd left = (mass_.array() > 0).select(values, 0);
  const double before = square(left);
  remove_group_means(left.data(), fixed_.groupings, mass_.data(), control_);
  for (const Eigen::VectorXd& term : basis_) left -= term.dot(mass_.cwiseProduct(left)) * term;
  if (square(left) <= kAdjustedAway * before) left.setZero();
  return (mass_.array() > 0).select(left, 0);
}

const Eigen::VectorXd& LagDesign::adjusted_candidate(int candidate) {
  Eigen::VectorXd& values = adjusted_[candidate];
  if (values.size() == 0) values = adjusted(candidates_.col(candidate));
  return values;
}

CandidateProducts LagDesign::candidate_products() {
  return {squares_, [this](int candidate) {
            Eigen::VectorXd& column = products_[candidate];
            if (column.size() == 0) {
              column = outcome_products(adjusted_candidate(candidate)).with_candidates;
            }
            return column.data();
          }};
}

// Adjusting is a projection, so it is enough to adjust one side of a product.
OutcomeProducts LagDesign::outcome_products(const Eigen::VectorXd& adjusted) const {
  control_.check();
  const Eigen::VectorXd weighted = mass_.cwiseProduct(adjusted);
  OutcomeProducts products{Eigen::VectorXd(candidates_.cols()), square(adjusted)};
  for (Eigen::Index k = 0; k < candidates_.cols(); ++k) {
    products.with_candidates[k] = dot(candidates_.col(k).data(), weighted.data(), weighted.size());
  }
  return products;
}

}  // namespace condep
