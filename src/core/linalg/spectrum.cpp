#include "core/linalg/spectrum.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/linalg/cholesky.h"

namespace condep {
namespace {

// How far below zero the rounding of a singular matrix can put an eigenvalue.
constexpr double kRoundingEigenvalue = 1e-8;
// Bounds on the smallest eigenvalue after a repair.
constexpr double kLowestFloor = 0.01;
constexpr double kHighestFloor = 0.1;

/// Inverse iteration. Leaves the eigenvector in `direction` and returns an upper bound on the
/// smallest eigenvalue, which is tight when that is far below the rest.
double smallest_eigenvalue(Cholesky& factor, Eigen::VectorXd& direction) {
  // An irregular start, which no simple combination of columns is orthogonal to.
  for (Eigen::Index i = 0; i < direction.size(); ++i) {
    direction[i] = std::sin(std::pow(static_cast<double>(i) + 1, 2));
  }
  for (int step = 0; step < 3; ++step) {
    direction.normalize();
    factor.solve(direction.data());
  }
  const double growth = direction.norm();
  direction /= growth;
  return 1 / growth;
}

bool factor_shifted(Eigen::MatrixXd cor, double shift, Cholesky& factor, Control& control) {
  cor.diagonal().array() += shift;
  return factor.factor(cor.data(), static_cast<int>(cor.rows()), control);
}

/// The smallest eigenvalue of an indefinite matrix to three digits: minus the least that must be
/// added to its diagonal, found by bisection. `bound` exceeds the size of every eigenvalue.
double negative_eigenvalue(const MatrixView& cor, double bound, Control& control) {
  double low = kRoundingEigenvalue;
  double high = bound;
  Cholesky factor;
  while (high > 1.001 * low) {
    const double middle = std::sqrt(low * high);
    (factor_shifted(cor, middle, factor, control) ? high : low) = middle;
  }
  return -high;
}

/// The symmetric matrix with the eigenvectors of `matrix` and the signs of its eigenvalues, by the
/// scaled Newton-Schulz iteration (Higham 2008, Functions of Matrices, chapter 5). An eigenvalue
/// smaller than `resolution` gets a value between 0 and its sign. This needs only products, which,
/// unlike an eigendecomposition, use threads and can be interrupted.
Eigen::MatrixXd matrix_sign(const Eigen::MatrixXd& matrix, double bound, double resolution,
                            Control& control) {
  Eigen::MatrixXd sign = matrix / bound;
  for (double least = resolution / bound; least < 1 - 1e-9;) {
    const double scale = std::sqrt(3 / (1 + least + least * least));
    Eigen::MatrixXd factor = -0.5 * std::pow(scale, 3) * gram(sign, control);
    factor.diagonal().array() += 1.5 * scale;
    sign = symmetric_product(sign, factor, control);
    least *= scale * (3 - std::pow(scale * least, 2)) / 2;
  }
  return sign;
}

}  // namespace

Definiteness definiteness(const MatrixView& cor, Control& control) {
  constexpr double kSingular = -std::numeric_limits<double>::infinity();
  Eigen::VectorXd direction(cor.rows());
  Cholesky factor;
  if (factor.factor(cor.data(), static_cast<int>(cor.rows()), control)) {
    const double smallest = smallest_eigenvalue(factor, direction);
    if (smallest > kLeastVariance) return {false, factor.log_det(), {}};
    if (smallest > 0) return {false, kSingular, direction};
  }
  if (!factor_shifted(cor, kRoundingEigenvalue, factor, control)) return {true, kSingular, {}};
  smallest_eigenvalue(factor, direction);
  return {false, kSingular, direction};
}

double repair_correlation(Eigen::MatrixXd& cor, Control& control) {
  if (Cholesky factor; factor_shifted(cor, kRoundingEigenvalue, factor, control)) return 0;
  const double bound = cor.cwiseAbs().colwise().sum().maxCoeff() + kHighestFloor;
  const double smallest = negative_eigenvalue(cor, bound, control);
  // The overshoot below zero shows the size of the noise. A floor far under it would leave
  // partial correlations near 1 that are noise alone.
  const double floor = std::clamp(-smallest, kLowestFloor, kHighestFloor);
  // For each eigenvalue x, max(x, floor) = floor + (y + y sign(y)) / 2, where y = x - floor.
  cor.diagonal().array() -= floor;
  cor = (cor + symmetric_product(cor, matrix_sign(cor, bound, floor / 20, control), control)) / 2;
  cor.diagonal().array() += floor;
  scale_to_correlation(cor);
  return smallest;
}

}  // namespace condep
