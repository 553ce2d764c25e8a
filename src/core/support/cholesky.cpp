#include "core/support/cholesky.h"

#include <algorithm>
#include <cmath>

#include "core/support/parallel.h"
#include "core/support/simd.h"

namespace condep {
namespace {

constexpr int kSide = kLanes;  // A tile is a strip's four rows by four columns.
constexpr std::size_t kTile = kSide * kSide;

// Strips of a panel are reused while they are in cache, and a panel is one parallel step.
constexpr int kPanelStrips = 16;
constexpr double kNanosecondsPerTileProduct = 3;

std::size_t tiles_before(int strip) { return static_cast<std::size_t>(strip) * (strip + 1) / 2; }

/// tile -= a b', for two strips of `tiles` tiles each.
template <class Pack>
CONDEP_INLINE void subtract_product(Pack (&tile)[kSide], const double* a, const double* b,
                                    int tiles) {
  Pack other[kSide] = {};  // A second set of sums hides the latency of addition.
  for (const double* end = a + tiles * kTile; a < end; a += 2 * kSide, b += 2 * kSide) {
#pragma GCC unroll 4
    for (int c = 0; c < kSide; ++c) {
      tile[c] -= *pack_at<Pack>(a) * b[c];
      other[c] -= *pack_at<Pack>(a + kSide) * b[kSide + c];
    }
  }
#pragma GCC unroll 4
  for (int c = 0; c < kSide; ++c) tile[c] += other[c];
}

/// One step of solving X L' = B. `row` points at the strip of X, which is solved for `done` tiles
/// and holds B in the next; `pivots` points at L's strip, from the same column.
template <class Pack>
CONDEP_INLINE void solve_tile(double* row, const double* pivots, int done,
                              const double* inverse_diagonal) {
  double* target = row + done * kTile;
  const double* diagonal = pivots + done * kTile;
  Pack tile[kSide];
#pragma GCC unroll 4
  for (int c = 0; c < kSide; ++c) tile[c] = *pack_at<Pack>(target + c * kSide);
  subtract_product<Pack>(tile, row, pivots, done);
#pragma GCC unroll 4
  for (int c = 0; c < kSide; ++c) {
#pragma GCC unroll 4
    for (int k = 0; k < c; ++k) tile[c] -= tile[k] * diagonal[k * kSide + c];
    tile[c] *= inverse_diagonal[c];
    *pack_at<Pack>(target + c * kSide) = tile[c];
  }
}

/// Factors the diagonal tile of a strip whose `done` earlier tiles are solved. Returns the number
/// of its pivots that were above `least_pivot` before one was not.
template <class Pack>
CONDEP_INLINE int factor_tile(double* row, int done, double* inverse_diagonal, double least_pivot) {
  double* target = row + done * kTile;
  Pack tile[kSide];
#pragma GCC unroll 4
  for (int c = 0; c < kSide; ++c) tile[c] = *pack_at<Pack>(target + c * kSide);
  subtract_product<Pack>(tile, row, row, done);
#pragma GCC unroll 4
  for (int c = 0; c < kSide; ++c) {
#pragma GCC unroll 4
    for (int k = 0; k < c; ++k) tile[c] -= tile[k] * tile[k][c];
    if (!(tile[c][c] > least_pivot)) return c;
    inverse_diagonal[c] = 1 / std::sqrt(tile[c][c]);
    tile[c] *= inverse_diagonal[c];
    *pack_at<Pack>(target + c * kSide) = tile[c];
  }
  return kSide;
}

/// Runs `body` for each panel of the strips first..end-1, in parallel if that pays.
template <class Body>
void for_each_panel(int first, int end, double tile_products, Control& control, const Body& body) {
  const std::size_t panels = (end - first + kPanelStrips - 1) / kPanelStrips;
  const int workers = control.workers(panels, tile_products * kNanosecondsPerTileProduct);
  parallel_for(control, panels, workers, [&](std::size_t panel, int /*worker*/) {
    const int start = first + static_cast<int>(panel) * kPanelStrips;
    body(start, std::min(start + kPanelStrips, end));
  });
}

}  // namespace

double* Cholesky::strip(int index) { return lower_.data() + tiles_before(index) * kTile; }
const double* Cholesky::strip(int index) const {
  return lower_.data() + tiles_before(index) * kTile;
}

template <class Position>
void Cholesky::load(const double* matrix, std::size_t stride, int size, const Position& position) {
  size_ = size;
  strips_ = (size + kSide - 1) / kSide;
  failed_at_ = -1;
  if (lower_.size() < tiles_before(strips_) * kTile) {
    lower_.resize(tiles_before(strips_) * kTile);
    inverse_diagonal_.resize(strips_ * kSide);
    padded_.resize(strips_ * kSide);
  }
  const int whole = size / kSide;
  for (int s = 0; s < whole; ++s) {
    std::size_t rows[kSide];
    for (int r = 0; r < kSide; ++r) rows[r] = position(s * kSide + r);
    double* out = strip(s);
    for (int k = 0; k < (s + 1) * kSide; ++k, out += kSide) {
      const double* column = matrix + position(k) * stride;
#pragma GCC unroll 4
      for (int r = 0; r < kSide; ++r) out[r] = column[rows[r]];
    }
  }
  if (whole == strips_) return;
  double* out = strip(whole);
  std::fill_n(out, strips_ * kTile, 0.0);
  for (int row = whole * kSide; row < strips_ * kSide; ++row, ++out) {
    if (row >= size) out[row * kSide] = 1;
    for (int k = 0; k <= row && row < size; ++k) {
      out[k * kSide] = matrix[position(k) * stride + position(row)];
    }
  }
}

bool Cholesky::factor_diagonal_block(int first_strip, int end_strip, double least_pivot) {
  return vectorized([&](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    for (int j = first_strip; j < end_strip; ++j) {
      double* inverse_diagonal = inverse_diagonal_.data() + j * kSide;
      const int good = factor_tile<Pack>(strip(j), j, inverse_diagonal, least_pivot);
      if (good < kSide) {
        failed_at_ = j * kSide + good;
        return false;
      }
      for (int i = j + 1; i < end_strip; ++i)
        solve_tile<Pack>(strip(i), strip(j), j, inverse_diagonal);
    }
    return true;
  });
}

bool Cholesky::factor(const double* matrix, std::size_t stride, const std::vector<int>& subset,
                      double least_pivot) {
  const int* positions = subset.data();
  load(matrix, stride, static_cast<int>(subset.size()), [=](int k) { return positions[k]; });
  return factor_diagonal_block(0, strips_, least_pivot);
}

bool Cholesky::factor(const double* matrix, int size, Control& control, double least_pivot) {
  load(matrix, size, size, [](int k) { return k; });
  for (int first = 0; first < strips_; first += kPanelStrips) {
    const int end = std::min(first + kPanelStrips, strips_);
    if (!factor_diagonal_block(first, end, least_pivot)) return false;
    const double products = static_cast<double>(strips_ - end) * kPanelStrips * end;
    for_each_panel(end, strips_, products, control, [&](int start, int stop) {
      vectorized([&](auto build) CONDEP_KERNEL {
        using Pack = typename decltype(build)::Pack;
        for (int i = start; i < stop; ++i) {
          for (int j = first; j < end; ++j) {
            solve_tile<Pack>(strip(i), strip(j), j, inverse_diagonal_.data() + j * kSide);
          }
        }
      });
    });
  }
  return true;
}

double Cholesky::lower(int row, int column) const {
  return strip(row / kSide)[column * kSide + row % kSide];
}

double Cholesky::log_det() const {
  double sum = 0;
  for (int i = 0; i < size_; ++i) sum -= 2 * std::log(inverse_diagonal_[i]);
  return sum;
}

void Cholesky::solve(double* b) {
  double* x = padded_.data();
  const double* inverse_diagonal = inverse_diagonal_.data();
  std::fill(std::copy_n(b, size_, x), x + strips_ * kSide, 0.0);
  vectorized([&](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    for (int s = 0; s < strips_; ++s) {  // L y = b
      const double* tile = strip(s);
      Pack sums[kSide] = {};
      sums[0] = *pack_at<Pack>(x + s * kSide);
      for (const double* y = x; y < x + s * kSide; y += kSide, tile += kTile) {
#pragma GCC unroll 4
        for (int c = 0; c < kSide; ++c) sums[c] -= *pack_at<Pack>(tile + c * kSide) * y[c];
      }
      Pack rest = (sums[0] + sums[1]) + (sums[2] + sums[3]);
#pragma GCC unroll 4
      for (int c = 0; c < kSide; ++c) {
        const double y = rest[c] * inverse_diagonal[s * kSide + c];
        rest -= *pack_at<Pack>(tile + c * kSide) * y;
        x[s * kSide + c] = y;
      }
    }
    for (int s = strips_ - 1; s >= 0; --s) {  // L' x = y
      Pack sums[kSide] = {};
      for (int i = strips_ - 1; i > s; --i) {
        const double* tile = strip(i) + s * kTile;
#pragma GCC unroll 4
        for (int c = 0; c < kSide; ++c)
          sums[c] += *pack_at<Pack>(tile + c * kSide) * *pack_at<Pack>(x + i * kSide);
      }
      const double* diagonal = strip(s) + s * kTile;
      double* own = x + s * kSide;
#pragma GCC unroll 4
      for (int c = kSide - 1; c >= 0; --c) {
        double rest = own[c] - sum_lanes(sums[c]);
#pragma GCC unroll 4
        for (int r = kSide - 1; r > c; --r) rest -= diagonal[c * kSide + r] * own[r];
        own[c] = rest * inverse_diagonal[s * kSide + c];
      }
    }
  });
  std::copy_n(x, size_, b);
}

void Cholesky::invert(double* inverse, Control& control) const {
  // The inverse is X X', where X L' = I. X is upper triangular: a strip starts at its diagonal.
  std::vector<double> upper(tiles_before(strips_) * kTile);
  const auto upper_strip = [&](int i) {
    return upper.data() + tiles_before(strips_ - 1 - i) * kTile;
  };
  const double products = std::pow(static_cast<double>(strips_), 3) / 6;

  for_each_panel(0, strips_, products, control, [&](int start, int stop) {
    for (int i = start; i < stop; ++i) {
      for (int c = 0; c < kSide; ++c) upper_strip(i)[c * kSide + c] = 1;
    }
    vectorized([&](auto build) CONDEP_KERNEL {
      using Pack = typename decltype(build)::Pack;
      for (int j = start; j < strips_; ++j) {
        for (int i = start; i < std::min(stop, j + 1); ++i) {
          solve_tile<Pack>(upper_strip(i), strip(j) + i * kTile, j - i,
                           inverse_diagonal_.data() + j * kSide);
        }
      }
    });
  });

  const std::size_t size = size_;
  for_each_panel(0, strips_, products, control, [&](int start, int stop) {
    vectorized([&](auto build) CONDEP_KERNEL {
      using Pack = typename decltype(build)::Pack;
      for (int i = start; i < strips_; ++i) {
        for (int j = start; j < std::min(stop, i + 1); ++j) {
          Pack tile[kSide] = {};
          subtract_product<Pack>(tile, upper_strip(i), upper_strip(j) + (i - j) * kTile,
                                 strips_ - i);
          double values[kTile];
#pragma GCC unroll 4
          for (int c = 0; c < kSide; ++c) *pack_at<Pack>(values + c * kSide) = tile[c];
          for (int c = 0; c < std::min(kSide, size_ - j * kSide); ++c) {
            for (int r = 0; r < std::min(kSide, size_ - i * kSide); ++r) {
              const std::size_t row = i * kSide + r;
              const std::size_t column = j * kSide + c;
              inverse[row + column * size] = inverse[column + row * size] = -values[c * kSide + r];
            }
          }
        }
      }
    });
  });
}

}  // namespace condep
