#pragma once

#include <vector>

#include "core/linalg/cholesky.h"
#include "core/linalg/eigen.h"

namespace condep {

/// With up to so many variables, a fitter may refit several nodes between checks for a stop.
constexpr int kQuickRefitSize = 500;

/// The regression of one node on some others under a correlation matrix W. Replacing the node's
/// correlations with the fitted ones is the step that all fitting repeats (Hastie, Tibshirani and
/// Friedman, algorithm 17.1). One object can be reused without allocating.
class NodeRegression {
 public:
  /// `correlations` holds the node's correlation with every variable; only those of `regressors`
  /// are read. Throws Failure("no_estimate") if the regressors are collinear.
  void solve(const Eigen::MatrixXd& cor, const std::vector<int>& regressors,
             const double* correlations);

  const std::vector<double>& coefficients() const { return coefficients_; }
  /// The residual variance; not positive if `correlations` cannot be part of W.
  double variance() const { return variance_; }

  /// After solve(): W[, regressors] times the coefficients, valid until the next call.
  std::vector<double>& fitted(const Eigen::MatrixXd& cor, const std::vector<int>& regressors);

  /// After solve(): writes the variance of every variable given the regressors.
  void unexplained(const Eigen::MatrixXd& cor, const std::vector<int>& regressors, double* out);

  /// After solve(): for each regressor, the log of the factor by which leaving it out raises the
  /// variance. Dropping that edge raises log det W by at least so much.
  std::vector<double> drop_costs(Control& control) const;

 private:
  void point_at(const Eigen::MatrixXd& cor, const std::vector<int>& regressors);

  Cholesky cholesky_;
  std::vector<double> coefficients_;
  std::vector<const double*> columns_;
  std::vector<double> fitted_;
  double variance_ = 1;
};

}  // namespace condep
