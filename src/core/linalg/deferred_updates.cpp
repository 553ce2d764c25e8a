#include "core/linalg/deferred_updates.h"

#include <algorithm>

#include "core/linalg/dense.h"
#include "core/linalg/kernels.h"
#include "core/linalg/tile.h"

namespace condep {
namespace {

using Eigen::Index;

double sign_of(int vector) { return vector % 2 == 0 ? 1 : -1; }

/// Makes the changes in `kTiles` tiles, from `row` down in the four columns from `column`, and in
/// their mirror images.
template <class Pack, int kTiles>
CONDEP_INLINE void update_tiles(double* matrix, Index row, Index column, const double* vectors,
                                int count, Index size) {
  Tile<Pack> tiles[kTiles];
  double* corner = matrix + row + column * size;
#pragma GCC unroll 2
  for (int i = 0; i < kTiles; ++i) read_tile(tiles[i], corner + i * kLanes, size);
  for (const double* y = vectors; y < vectors + count * size; y += 2 * size) {
    const double* x = y + size;
#pragma GCC unroll 4
    for (int c = 0; c < kLanes; ++c) {
#pragma GCC unroll 2
      for (int i = 0; i < kTiles; ++i) {
        tiles[i][c] += y[column + c] * *pack_at<Pack>(y + row + i * kLanes) -
                       x[column + c] * *pack_at<Pack>(x + row + i * kLanes);
      }
    }
  }
#pragma GCC unroll 2
  for (int i = 0; i < kTiles; ++i) {
#pragma GCC unroll 4
    for (int c = 0; c < kLanes; ++c) *pack_at<Pack>(corner + i * kLanes + c * size) = tiles[i][c];
    write_transposed(tiles[i], matrix + column + (row + i * kLanes) * size, size);
  }
}

}  // namespace

DeferredUpdates::DeferredUpdates(Index size, int capacity)
    : vectors_(size, 2 * capacity), weights_(size + 2 * capacity), sources_(size + 2 * capacity) {}

void DeferredUpdates::add(const double* y, double y_scale, const double* x, double x_scale) {
  using Vector = Eigen::Map<const Eigen::VectorXd>;
  vectors_.col(used_++) = y_scale * Vector(y, vectors_.rows());
  vectors_.col(used_++) = x_scale * Vector(x, vectors_.rows());
}

void DeferredUpdates::add_column(int index, double* out) {
  const Index size = vectors_.rows();
  std::size_t count = 0;
  const auto include = [&](const double* vector, double sign) {
    weights_[count] = sign * vector[index];
    sources_[count] = vector;
    count += vector[index] != 0;  // A new column of K is zero on the gaps.
  };
  const double* end = vectors_.data() + used_ * size;
  for (const double* y = vectors_.data(); y < end; y += 2 * size) {
    include(y, 1);
    include(y + size, -1);
  }
  add_combination(out, weights_.data(), sources_.data(), count, size);
}

void DeferredUpdates::column(const Eigen::MatrixXd& matrix, int index, double* out) {
  std::copy_n(&matrix(0, index), matrix.rows(), out);
  add_column(index, out);
}

void DeferredUpdates::product(const Eigen::MatrixXd& matrix, const double* vector,
                              const std::vector<int>& support, double* out) {
  const Index size = matrix.rows();
  std::size_t count = 0;
  for (int k = 0; k < used_; ++k, ++count) {
    sources_[count] = &vectors_(0, k);
    weights_[count] = sign_of(k) * dot(sources_[count], vector, size);
  }
  const double* columns = matrix.data();
  for (const int index : support) {
    sources_[count] = columns + index * size;
    weights_[count++] = vector[index];
  }
  std::fill_n(out, size, 0.0);
  add_combination(out, weights_.data(), sources_.data(), count, size);
}

void DeferredUpdates::apply(Eigen::MatrixXd& matrix) {
  if (empty()) return;
  const Index size = matrix.rows();
  const Index whole = size - size % kLanes;
  vectorized([&](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    const double* vectors = vectors_.data();
    double* values = matrix.data();
    const int count = used_;
    const Index stride = size;
    for (Index j = 0; j < whole; j += kLanes) {
      Index i = 0;
      for (; i < j; i += 2 * kLanes) update_tiles<Pack, 2>(values, i, j, vectors, count, stride);
      if (i == j) update_tiles<Pack, 1>(values, i, j, vectors, count, stride);
    }
  });
  for (Index j = whole; j < size; ++j) add_column(static_cast<int>(j), &matrix(0, j));
  mirror_block(matrix, 0, whole, whole, size - whole);
  clear();
}

}  // namespace condep
