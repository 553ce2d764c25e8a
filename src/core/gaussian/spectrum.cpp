#include "core/gaussian/spectrum.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/cholesky.h"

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

bool factor_with_rounding(Eigen::MatrixXd cor, Cholesky& factor, Control& control) {
  cor.diagonal().array() += kRoundingEigenvalue;
  return factor.factor(cor.data(), static_cast<int>(cor.rows()), control);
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
  if (!factor_with_rounding(cor, factor, control)) return {true, kSingular, {}};
  smallest_eigenvalue(factor, direction);
  return {false, kSingular, direction};
}

double repair_correlation(Eigen::MatrixXd& cor, Control& control) {
  if (Cholesky factor; factor_with_rounding(cor, factor, control)) return 0;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> spectrum(cor);
  const double smallest = spectrum.eigenvalues()[0];
  // The overshoot below zero shows the size of the noise. A floor far under it would leave
  // partial correlations near 1 that are noise alone.
  const double floor = std::clamp(-smallest, kLowestFloor, kHighestFloor);
  const Eigen::VectorXd roots = spectrum.eigenvalues().cwiseMax(floor).cwiseSqrt();
  cor = gram(roots.asDiagonal() * spectrum.eigenvectors().transpose(), control);
  scale_to_correlation(cor);
  return smallest;
}

}  // namespace condep
