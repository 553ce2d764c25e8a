#include "core/moments/given_matrix.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/support/failure.h"

namespace condep {
namespace {

// The largest difference between mirrored correlations that rounding, as in solve(), explains.
constexpr double kSymmetryTolerance = 1e-6;

/// Calls `visit` with each row and column of the lower triangle. It goes by strips, so that the
/// mirrored entries are in cache too.
template <class Visit>
void for_each_below(int size, Control& control, const Visit& visit) {
  constexpr int kStrip = 16;
  for (int first = 0; first < size; first += kStrip) {
    if (first > 0) control.check();
    for (int i = first; i < size; ++i) {
      for (int j = first; j < std::min(first + kStrip, i); ++j) visit(i, j);
    }
  }
}

}  // namespace

Standardized standardize_matrix(const MatrixView& covariance, Control& control) {
  const int size = static_cast<int>(covariance.rows());
  int least = 0;
  if (covariance.diagonal().minCoeff(&least) <= 0) throw Failure("variance", {least});
  Standardized result{{}, covariance.diagonal().cwiseSqrt()};
  const Eigen::VectorXd& sd = result.sd;

  double widest_gap = 0;
  std::vector<int> least_symmetric(2);
  for_each_below(size, control, [&](int i, int j) {
    if (covariance(i, j) == covariance(j, i)) return;
    const double gap = std::abs(covariance(i, j) - covariance(j, i)) / (sd[i] * sd[j]);
    if (gap > widest_gap) widest_gap = gap, least_symmetric = {j, i};
  });
  if (widest_gap > kSymmetryTolerance) throw Failure("asymmetric", least_symmetric);
  if (widest_gap == 0 && (sd.array() == 1).all()) return result;

  result.cor.resize(size, size);
  for_each_below(size, control, [&](int i, int j) {
    const double scale = sd[i] * sd[j];
    result.cor(i, j) = result.cor(j, i) = (covariance(i, j) / scale + covariance(j, i) / scale) / 2;
  });
  result.cor.diagonal().setOnes();
  return result;
}

}  // namespace condep
