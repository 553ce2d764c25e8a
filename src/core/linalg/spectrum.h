#pragma once

#include <optional>

#include "core/linalg/dense.h"
#include "core/linalg/eigen.h"
#include "core/support/control.h"

namespace condep {

/// A combination of standardised variables with no more variance than this is taken as constant.
/// Exactly collinear columns leave about 1e-15, and here a partial correlation has three digits.
constexpr double kLeastVariance = 1e-12;

/// Whether a correlation matrix can be inverted, and if not, why.
struct Definiteness {
  bool indefinite = false;
  /// Minus infinity unless the matrix is positive definite by more than rounding.
  double log_det = 0;
  /// The variance, and the weights, of the combination of the variables that varies least. They are
  /// close only where that is far below the rest. A singular matrix has no variance, and gives
  /// weight to every variable that takes part in some dependence.
  double least_variance = 0;
  Eigen::VectorXd weights;
};

Definiteness definiteness(const MatrixView& cor, Control& control);

/// Sets `cor` to the mean of `covariance` and its transpose, scaled to unit diagonal. Returns the
/// largest difference between two mirrored entries on that scale.
double to_correlation(const MatrixView& covariance, Eigen::Ref<Eigen::MatrixXd> cor);

/// Each pair's correlation given all the others. Nothing unless `cor` is positive definite.
std::optional<Eigen::MatrixXd> partial_correlations(const MatrixView& cor, Control& control);

/// Makes an indefinite correlation matrix positive definite by raising its small eigenvalues.
/// Returns the smallest eigenvalue it had, or 0 if it was left alone.
double repair_correlation(Eigen::MatrixXd& cor, Control& control);

}  // namespace condep
