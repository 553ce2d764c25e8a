#pragma once

#include "core/linalg/dense.h"
#include "core/linalg/eigen.h"
#include "core/support/control.h"

namespace condep {

struct Standardized {
  /// Empty if the matrix was a correlation matrix already.
  Eigen::MatrixXd cor;
  Eigen::VectorXd sd;
};

/// The correlations and standard deviations in a covariance matrix that has every value.
/// Throws the Failure "variance" with a variable, or "asymmetric" with the least symmetric pair.
Standardized standardize_matrix(const MatrixView& covariance, Control& control);

}  // namespace condep
