#pragma once

#include "core/linalg/eigen.h"
#include "core/moments/incomplete_groups.h"
#include "core/support/control.h"

namespace condep {

struct EmEstimate {
  Eigen::VectorXd mean;
  Eigen::VectorXd sd;  ///< with divisor n - 1, like that of complete data
  Eigen::MatrixXd cor;
  /// See SampleMoments.
  Eigen::MatrixXd pair_n;
  Eigen::MatrixXd sparse_pair_n;
  /// 0 for the maximum-likelihood estimate. Otherwise the weight, up to 1, that a sparse model had
  /// in predicting the missing values.
  double shrinkage = 0;
};

/// The normal maximum-likelihood estimate from z-scores with NaN for missing values, by EM
/// (Dempster, Laird and Rubin 1977).
///
/// With few rows for the variables the likelihood is unbounded and EM runs to a singular matrix.
/// The expectation step then uses the covariance shrunk toward a forest of the strongest pairs.
///
/// If group means were taken out of the scores, `groups` holds the same scores; else it is null.
EmEstimate estimate_by_em(const Eigen::MatrixXd& scores, const double* mass,
                          const IncompleteGroups* groups, Control& control);

}  // namespace condep
