#pragma once

#include <cstddef>
#include <vector>

#include "core/linalg/eigen.h"
#include "core/support/control.h"
#include "core/support/random.h"

namespace condep {

/// Draws rows from the multivariate normal with mean zero and the given correlations.
class GaussianSampler {
 public:
  /// Throws Failure("no_estimate") unless `cor` is positive definite.
  GaussianSampler(const Eigen::MatrixXd& cor, Control& control);

  /// Fills `rows` values of each of `columns`, one for each variable.
  void draw(const std::vector<double*>& columns, std::size_t rows, RandomStream& random,
            Control& control) const;

  /// The cross products of `rows` such rows, at a cost that does not depend on their number, which
  /// must exceed the number of variables less one and need not be whole.
  Eigen::MatrixXd draw_cross_products(double rows, RandomStream& random, Control& control) const;

 private:
  Eigen::MatrixXd upper_;  // U, with U'U the correlation matrix
};

}  // namespace condep
