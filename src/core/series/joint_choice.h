#pragma once

// Where the errors of several regressions are correlated, each tells about the noise of the others
// (Zellner 1962). Generalised least squares on all of them is one regression, whose cross products
// are the Kronecker product of the errors' precision and the candidates' cross products.

#include <vector>

#include "core/regression/stepwise.h"
#include "core/support/control.h"

namespace condep {

/// Regressions on the same rows and candidates. Each matrix has a column for each outcome.
struct RegressionSystem {
  CandidateProducts candidates;
  Eigen::MatrixXd products;
  /// A fit, and the inverse covariance of its errors over `rows` degrees of freedom.
  Eigen::MatrixXd slopes;
  Eigen::MatrixXd precision;
  double rows = 0;
};

struct JointChoice {
  /// Both for each outcome. A gain is the chi-square statistic of its predictor.
  std::vector<std::vector<int>> predictors;
  std::vector<std::vector<double>> gains;
};

/// In `score`, candidate k of outcome j has the number j * candidates + k. Its `rows` are not used.
JointChoice choose_jointly(const RegressionSystem& system, StepwiseScore score, Control& control);

}  // namespace condep
