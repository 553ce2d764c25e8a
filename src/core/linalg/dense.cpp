#include "core/linalg/dense.h"

#include <algorithm>

#include "core/linalg/cholesky.h"
#include "core/linalg/kernels.h"
#include "core/linalg/tile.h"
#include "core/support/pages.h"
#include "core/support/parallel.h"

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

void for_each_column(const MatrixView& matrix, Control& control,
                     const std::function<void(Index)>& visit) {
  constexpr Index kRun = Index{1} << 16;  // numbers in a task
  const Index width = kRun / (matrix.rows() + 1) + 1;
  const std::size_t runs = (matrix.cols() + width - 1) / width;
  const int workers = control.workers(runs, 2 * static_cast<double>(matrix.size()));
  parallel_for(control, runs, workers, [&](std::size_t run, int) {
    const Index first = static_cast<Index>(run) * width;
    for (Index j = first; j < std::min(first + width, matrix.cols()); ++j) visit(j);
  });
}

void set_to_zero(Eigen::MatrixXd& matrix, Index size, Control& control) {
  matrix.resize(size, size);
  prefer_large_pages(matrix.data(), matrix.size() * sizeof(double));
  for_each_column(matrix, control, [&](Index j) { std::fill_n(&matrix(0, j), size, 0.0); });
}

void copy_square(const MatrixView& from, Eigen::MatrixXd& to, Control& control) {
  to.resize(from.rows(), from.cols());
  copy_columns(from, to.data(), control);
}

void copy_columns(const MatrixView& from, double* to, Control& control) {
  prefer_large_pages(to, from.size() * sizeof(double));
  for_each_column(from, control, [&](Index j) {
    std::copy_n(from.col(j).data(), from.rows(), to + j * from.rows());
  });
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
        Tile<Pack> tile;
        read_tile(tile, from + i + j * stride, stride);
        write_transposed(tile, to + j + i * stride, stride);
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
