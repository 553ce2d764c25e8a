#include "core/gaussian/dense.h"

#include <algorithm>

#include "core/support/cholesky.h"
#include "core/support/kernels.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

using Eigen::Index;

// Two panels of kChunk rows stay in the second-level cache.
constexpr Index kPanel = 36;
constexpr Index kChunk = 512;
constexpr double kNanosecondsPerProduct = 0.1;

Columns columns_of(const MatrixView& matrix, Index row, Index first, Index count) {
  return {matrix.data() + row + first * matrix.outerStride(),
          static_cast<std::size_t>(std::min(count, matrix.cols() - first)),
          static_cast<std::size_t>(matrix.outerStride())};
}

void add_products(const MatrixView& a, const MatrixView& b, bool upper, Eigen::MatrixXd& sum,
                  Control& control) {
  const Index panels = (b.cols() + kPanel - 1) / kPanel;
  const double products = static_cast<double>(a.size()) * b.cols() / (upper ? 2 : 1);
  const int workers = control.workers(panels, products * kNanosecondsPerProduct);
  parallel_for(control, panels, workers, [&](std::size_t task, int) {
    const Index j = (panels - 1 - static_cast<Index>(task)) * kPanel;  // the longest task first
    for (Index row = 0; row < a.rows(); row += kChunk) {
      control.check();
      for (Index i = 0; i < (upper ? j + 1 : a.cols()); i += kPanel) {
        cross_products(columns_of(a, row, i, kPanel), columns_of(b, row, j, kPanel),
                       std::min(kChunk, a.rows() - row), &sum(i, j), sum.rows(), upper && i == j);
      }
    }
  });
}

}  // namespace

Eigen::MatrixXd cross_product(const MatrixView& a, const MatrixView& b, Control& control) {
  Eigen::MatrixXd sum = Eigen::MatrixXd::Zero(a.cols(), b.cols());
  add_products(a, b, /*upper=*/false, sum, control);
  return sum;
}

void add_upper_gram(const MatrixView& a, Eigen::MatrixXd& sum, Control& control) {
  add_products(a, a, /*upper=*/true, sum, control);
}

Eigen::MatrixXd symmetric_product(const MatrixView& a, const MatrixView& b, Control& control) {
  Eigen::MatrixXd sum = Eigen::MatrixXd::Zero(a.cols(), a.cols());
  add_products(a, b, /*upper=*/true, sum, control);
  mirror_upper(sum);
  return sum;
}

Eigen::MatrixXd gram(const MatrixView& a, Control& control) {
  return symmetric_product(a, a, control);
}

void mirror_upper(Eigen::MatrixXd& matrix) {
  const Index size = matrix.rows();
  for (Index first = 0; first < size; first += kPanel) {
    for (Index i = first; i < size; ++i) {
      for (Index j = first; j < std::min(first + kPanel, i); ++j) matrix(i, j) = matrix(j, i);
    }
  }
}

std::optional<Inverse> invert(const MatrixView& matrix, Control& control) {
  Cholesky factor;
  if (!factor.factor(matrix.data(), static_cast<int>(matrix.rows()), control)) return {};
  Inverse inverse{Eigen::MatrixXd(matrix.rows(), matrix.rows()), factor.log_det()};
  factor.invert(inverse.matrix.data(), control);
  return inverse;
}

void scale_to_correlation(Eigen::MatrixXd& covariance) {
  const Eigen::VectorXd scale = covariance.diagonal().cwiseSqrt().cwiseInverse();
  for (Index j = 0; j < covariance.cols(); ++j) {
    covariance.col(j).array() *= scale.array() * scale[j];
  }
  covariance.diagonal().setOnes();
}

}  // namespace condep
