#pragma once

#include <cmath>

#include "core/graph/undirected.h"
#include "core/linalg/eigen.h"
#include "core/support/control.h"

namespace condep {

// With sample correlations S, the maximum-likelihood estimate for a graph is the W that equals S
// on the diagonal and the edges, and whose inverse K is zero on the gaps (the pairs without an
// edge). Among the positive-definite matrices that equal S there, it has the largest determinant
// (Dempster 1972). Every method here keeps W equal to S on the edges and raises its determinant,
// so an unfinished log det W is a lower bound on the final one.

/// Fits stop when no entry of K on a gap exceeds this, which leaves W right to about 1e-9.
constexpr double kExactTolerance = 1e-10;

/// Fits that go this far take many passes over the nodes, and the fitters pace themselves for that.
constexpr double kFineTolerance = 1e-5;

/// A conditional variance below this is rounding error: the variable is determined by the others.
constexpr double kSingularVariance = 1e-12;

/// A sample correlation matrix, which must outlive this view of it.
struct Sample {
  Sample(const Eigen::MatrixXd& sample_cor, Control& control);
  /// With the log determinant already known; not finite for a singular matrix.
  Sample(const Eigen::MatrixXd& sample_cor, double known_log_det)
      : cor(sample_cor), log_det(known_log_det) {}
  bool singular() const { return !std::isfinite(log_det); }

  const Eigen::MatrixXd& cor;
  double log_det;  ///< not finite if the matrix is singular
};

/// The correlation of two variables given all the others, from the inverse of their correlations.
template <class Matrix>
double partial_cor_of(const Matrix& precision, int from, int to) {
  return -precision(to, from) / std::sqrt(precision(from, from) * precision(to, to));
}

struct Estimate {
  UndirectedGraph graph;
  Eigen::MatrixXd cor;        ///< W
  Eigen::MatrixXd precision;  ///< K
  double log_det = 0;         ///< of W
  double log_det_error = 0;   ///< at most; it matters only in a rough fit of a large graph

  double partial_cor(int from, int to) const { return partial_cor_of(precision, from, to); }

  /// Sets `precision` and `log_det` from `cor`. Throws Failure("no_estimate") if it is singular.
  void invert(Control& control);

  /// Sets `log_det` from `cor` alone, with the same Failure.
  void find_log_det(Control& control);

  /// Makes `precision` exactly zero on the gaps.
  void clear_gaps();
};

}  // namespace condep
