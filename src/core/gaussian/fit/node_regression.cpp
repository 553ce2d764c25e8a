#include "core/gaussian/fit/node_regression.h"

#include <cmath>

#include "core/linalg/kernels.h"
#include "core/support/failure.h"

namespace condep {

void NodeRegression::solve(const Eigen::MatrixXd& cor, const std::vector<int>& regressors,
                           const double* correlations) {
  if (!cholesky_.factor(cor.data(), cor.rows(), regressors)) {
    throw Failure("no_estimate", {regressors[cholesky_.failed_at()]});
  }
  const std::size_t count = regressors.size();
  coefficients_.resize(count);
  for (std::size_t k = 0; k < count; ++k) coefficients_[k] = correlations[regressors[k]];
  cholesky_.solve(coefficients_.data());
  double explained = 0;
  for (std::size_t k = 0; k < count; ++k)
    explained += coefficients_[k] * correlations[regressors[k]];
  variance_ = 1 - explained;
}

void NodeRegression::point_at(const Eigen::MatrixXd& cor, const std::vector<int>& regressors) {
  columns_.resize(regressors.size());
  for (std::size_t k = 0; k < regressors.size(); ++k) columns_[k] = &cor(0, regressors[k]);
}

void NodeRegression::unexplained(const Eigen::MatrixXd& cor, const std::vector<int>& regressors,
                                 double* out) {
  point_at(cor, regressors);
  cholesky_.unexplained(columns_.data(), cor.rows(), out);
}

std::vector<double>& NodeRegression::fitted(const Eigen::MatrixXd& cor,
                                            const std::vector<int>& regressors) {
  point_at(cor, regressors);
  fitted_.assign(cor.rows(), 0.0);
  add_combination(fitted_.data(), coefficients_.data(), columns_.data(), columns_.size(),
                  fitted_.size());
  return fitted_;
}

std::vector<double> NodeRegression::drop_costs(Control& control) const {
  const std::size_t count = coefficients_.size();
  std::vector<double> inverse(count * count);
  cholesky_.invert(inverse.data(), control);
  std::vector<double> costs(count);
  for (std::size_t k = 0; k < count; ++k) {
    costs[k] = std::log1p(coefficients_[k] * coefficients_[k] / inverse[k * count + k] / variance_);
  }
  return costs;
}

}  // namespace condep
