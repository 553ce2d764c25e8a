#include "core/gaussian/dense.h"

#include <algorithm>

#include "core/support/cholesky.h"
#include "core/support/kernels.h"
#include "core/support/parallel.h"
#include "core/support/simd.h"

namespace condep {
namespace {

using Eigen::Index;

// Two panels of kChunk rows stay in the second-level cache.
constexpr Index kPanel = 36;
constexpr Index kChunk = 512;
constexpr double kNanosecondsPerProduct = 0.1;

constexpr Index kMirrorPanel = 8;  // a cache line of each column that is written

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

template <class Pack>
CONDEP_INLINE void transpose_tile(const double* from, double* to, Index stride) {
  const Pack a = *pack_at<Pack>(from);
  const Pack b = *pack_at<Pack>(from + stride);
  const Pack c = *pack_at<Pack>(from + 2 * stride);
  const Pack d = *pack_at<Pack>(from + 3 * stride);
  // In two steps, each of which is one instruction for a pack.
  const Pack ab_even{a[0], b[0], a[2], b[2]};
  const Pack ab_odd{a[1], b[1], a[3], b[3]};
  const Pack cd_even{c[0], d[0], c[2], d[2]};
  const Pack cd_odd{c[1], d[1], c[3], d[3]};
  *pack_at<Pack>(to) = Pack{ab_even[0], ab_even[1], cd_even[0], cd_even[1]};
  *pack_at<Pack>(to + stride) = Pack{ab_odd[0], ab_odd[1], cd_odd[0], cd_odd[1]};
  *pack_at<Pack>(to + 2 * stride) = Pack{ab_even[2], ab_even[3], cd_even[2], cd_even[3]};
  *pack_at<Pack>(to + 3 * stride) = Pack{ab_odd[2], ab_odd[3], cd_odd[2], cd_odd[3]};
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

void mirror_block(Eigen::MatrixXd& matrix, Index first_row, Index first_column, Index rows,
                  Index columns) {
  vectorized([&](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    const Index stride = matrix.rows();
    const double* from = matrix.data() + first_row + first_column * stride;
    double* to = matrix.data() + first_column + first_row * stride;
    const Index whole_rows = rows - rows % kLanes;
    const Index whole_columns = columns - columns % kLanes;
    for (Index i = 0; i < whole_rows; i += kLanes) {
      for (Index j = 0; j < whole_columns; j += kLanes) {
        transpose_tile<Pack>(from + i + j * stride, to + j + i * stride, stride);
      }
    }
    for (Index j = 0; j < columns; ++j) {
      for (Index i = j < whole_columns ? whole_rows : 0; i < rows; ++i) {
        to[j + i * stride] = from[i + j * stride];
      }
    }
  });
}

void mirror_upper(Eigen::MatrixXd& matrix) {
  for (Index first = 0; first < matrix.rows(); first += kMirrorPanel) {
    const Index count = std::min(kMirrorPanel, matrix.rows() - first);
    mirror_block(matrix, 0, first, first, count);
    for (Index j = first; j < first + count; ++j) {
      for (Index i = first; i < j; ++i) matrix(j, i) = matrix(i, j);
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
