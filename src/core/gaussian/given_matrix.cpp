#include "core/gaussian/given_matrix.h"

#include <algorithm>

#include "core/support/failure.h"

namespace condep {
namespace {

// The largest difference between mirrored correlations that rounding, as in solve(), explains.
constexpr double kSymmetryTolerance = 1e-6;

}  // namespace

Standardized standardize_matrix(const MatrixView& covariance) {
  int row = 0;
  int column = 0;
  if (covariance.diagonal().minCoeff(&row) <= 0) throw Failure("variance", {row});
  Standardized result{{}, covariance.diagonal().cwiseSqrt()};
  if ((result.sd.array() == 1).all() && covariance == covariance.transpose()) return result;

  const Eigen::MatrixXd cor =
      covariance.cwiseQuotient(result.sd.lazyProduct(result.sd.transpose()));
  if ((cor - cor.transpose()).cwiseAbs().maxCoeff(&row, &column) > kSymmetryTolerance) {
    throw Failure("asymmetric", {std::min(row, column), std::max(row, column)});
  }
  result.cor = (cor + cor.transpose()) / 2;
  result.cor.diagonal().setOnes();
  return result;
}

}  // namespace condep
