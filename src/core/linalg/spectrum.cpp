#include "core/linalg/spectrum.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/linalg/cholesky.h"
#include "core/linalg/eigenvalues.h"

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

}  // namespace

// A Cholesky factor takes a small part of the time of the eigenvalues, and can be interrupted.
Definiteness definiteness(const MatrixView& cor, Control& control) {
  Definiteness found{false, -std::numeric_limits<double>::infinity(), 0,
                     Eigen::VectorXd::Zero(cor.rows())};
  Cholesky factor;
  if (factor.factor(cor.data(), static_cast<int>(cor.rows()), control)) {
    const double smallest = smallest_eigenvalue(factor, found.weights);
    if (smallest > kLeastVariance) return {false, factor.log_det(), smallest, found.weights};
  }
  found.indefinite = !factor_shifted(cor, kRoundingEigenvalue, factor, control);
  if (!found.indefinite) smallest_eigenvalue(factor, found.weights);
  return found;
}

// By strips, so that the mirrored entries are in cache too. R's t() would add a quarter to the time
// of partial_cor() on 1,000 variables.
double to_correlation(const MatrixView& covariance, Eigen::Ref<Eigen::MatrixXd> cor) {
  constexpr Eigen::Index kStrip = 16;
  const Eigen::VectorXd scale = covariance.diagonal().cwiseSqrt().cwiseInverse();
  double widest_gap = 0;
  for (Eigen::Index first = 0; first < cor.rows(); first += kStrip) {
    for (Eigen::Index i = first; i < cor.rows(); ++i) {
      for (Eigen::Index j = first; j < std::min(first + kStrip, i); ++j) {
        const double below = covariance(i, j) * scale[i] * scale[j];
        const double above = covariance(j, i) * scale[i] * scale[j];
        widest_gap = std::max(widest_gap, std::abs(below - above));
        cor(i, j) = cor(j, i) = (below + above) / 2;
      }
    }
  }
  cor.diagonal().setOnes();
  return widest_gap;
}

std::optional<Eigen::MatrixXd> partial_correlations(const MatrixView& cor, Control& control) {
  std::optional<Inverse> inverse = invert(cor, control);
  if (!inverse) return {};
  Eigen::MatrixXd& partial = inverse->matrix;
  scale_to_correlation(partial);
  partial *= -1;
  partial.diagonal().setOnes();
  return std::move(partial);
}

double repair_correlation(Eigen::MatrixXd& cor, Control& control) {
  if (Cholesky factor; factor_shifted(cor, kRoundingEigenvalue, factor, control)) return 0;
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
