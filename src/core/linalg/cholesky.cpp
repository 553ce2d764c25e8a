#include "core/linalg/cholesky.h"

#include <algorithm>
#include <cmath>

#include "core/linalg/tile.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

constexpr int kSide = kLanes;  // A tile is a strip's four rows by four columns.
constexpr std::size_t kTile = kSide * kSide;
constexpr double kIdentity[kSide][kSide] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};

// Strips of a panel are reused while they are in cache, and a panel is one parallel step.
constexpr int kPanelStrips = 16;
constexpr double kNanosecondsPerTileProduct = 3;

std::size_t tiles_before(int strip) { return static_cast<std::size_t>(strip) * (strip + 1) / 2; }

/// tiles[s] -= a[s] b', for strips of `length` tiles. There are always eight sums under way, which
/// hides the latency of addition: one strip takes its odd columns apart from its even ones.
template <class Pack, int kStrips>
CONDEP_INLINE void subtract_product(Tile<Pack> (&tiles)[kStrips], const double* const* a,
                                    const double* b, int length) {
  Tile<Pack> odd = {};
  for (std::size_t k = 0; k < length * kTile; k += 2 * kSide) {
#pragma GCC unroll 4
    for (int c = 0; c < kSide; ++c) {
#pragma GCC unroll 2
      for (int s = 0; s < kStrips; ++s) tiles[s][c] -= *pack_at<Pack>(a[s] + k) * b[k + c];
    }
#pragma GCC unroll 4
    for (int c = 0; c < kSide; ++c) {
#pragma GCC unroll 2
      for (int s = 0; s < kStrips; ++s) {
        (kStrips == 1 ? odd[c] : tiles[s][c]) -=
            *pack_at<Pack>(a[s] + k + kSide) * b[k + kSide + c];
      }
    }
  }
  if (kStrips > 1) return;
#pragma GCC unroll 4
  for (int c = 0; c < kSide; ++c) tiles[0][c] += odd[c];
}

/// One step of solving X L' = B. `rows` point at strips of X, which are solved for `done` tiles
/// and hold B in the next; `pivots` points at L's strip, from the same column.
template <class Pack, int kStrips>
CONDEP_INLINE void solve_tiles(double* const (&rows)[kStrips], const double* pivots, int done,
                               const double* inverse_diagonal) {
  const double* diagonal = pivots + done * kTile;
  Tile<Pack> tiles[kStrips];
#pragma GCC unroll 2
  for (int s = 0; s < kStrips; ++s) read_tile(tiles[s], rows[s] + done * kTile);
  subtract_product(tiles, rows, pivots, done);
#pragma GCC unroll 4
  for (int c = 0; c < kSide; ++c) {
#pragma GCC unroll 2
    for (int s = 0; s < kStrips; ++s) {
#pragma GCC unroll 4
      for (int k = 0; k < c; ++k) tiles[s][c] -= tiles[s][k] * diagonal[k * kSide + c];
      tiles[s][c] *= inverse_diagonal[c];
      *pack_at<Pack>(rows[s] + done * kTile + c * kSide) = tiles[s][c];
    }
  }
}

/// Solves tile `done` of the strips first..end-1 of the factor that starts at `lower`.
template <class Pack>
CONDEP_INLINE void solve_below(double* lower, int first, int end, int done,
                               const double* inverse_diagonal) {
  const auto strip = [=](int index) CONDEP_KERNEL { return lower + tiles_before(index) * kTile; };
  inverse_diagonal += done * kSide;
  int i = first;
  for (; i + 1 < end; i += 2) {
    solve_tiles<Pack, 2>({strip(i), strip(i + 1)}, strip(done), done, inverse_diagonal);
  }
  if (i < end) solve_tiles<Pack, 1>({strip(i)}, strip(done), done, inverse_diagonal);
}

/// Factors the diagonal tile of a strip whose `done` earlier tiles are solved. Returns the number
/// of its pivots that were above `least_pivot` before one was not.
template <class Pack>
CONDEP_INLINE int factor_tile(double* row, int done, double* inverse_diagonal, double least_pivot) {
  double* target = row + done * kTile;
  Tile<Pack> tiles[1];
  read_tile(tiles[0], target);
  subtract_product(tiles, &row, row, done);
  // Each pivot waits for the one before, so that wait is kept to one division: in single numbers,
  // and with the square roots taken aside.
  double rest[kSide][kSide];
#pragma GCC unroll 4
  for (int c = 0; c < kSide; ++c) {
#pragma GCC unroll 4
    for (int r = 0; r < kSide; ++r) rest[c][r] = r < c ? 0 : tiles[0][c][r];
  }
#pragma GCC unroll 4
  for (int c = 0; c < kSide; ++c) {
    const double* column = rest[c];
    if (!(column[c] > least_pivot)) return c;
    const double inverse = 1 / column[c];
#pragma GCC unroll 4
    for (int k = c + 1; k < kSide; ++k) {
#pragma GCC unroll 4
      for (int r = k; r < kSide; ++r) rest[k][r] -= column[r] * (column[k] * inverse);
    }
    inverse_diagonal[c] = std::sqrt(inverse);
    *pack_at<Pack>(target + c * kSide) =
        Pack{column[0], column[1], column[2], column[3]} * inverse_diagonal[c];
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
  vectorized([&](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    double* out = lower_.data();
    for (int first = 0; first < size; first += kSide) {
      const double* rows[kSide];
      double present[kSide];
#pragma GCC unroll 4
      for (int r = 0; r < kSide; ++r) {
        rows[r] = matrix + position(std::min(first + r, size - 1));
        present[r] = first + r < size;
      }
      const Pack mask{present[0], present[1], present[2], present[3]};
      for (int k = 0; k < first + kSide; k += kSide) {
#pragma GCC unroll 4
        for (int c = 0; c < kSide; ++c, out += kSide) {
          const std::size_t at = position(std::min(k + c, size - 1)) * stride;
          *pack_at<Pack>(out) = Pack{rows[0][at], rows[1][at], rows[2][at], rows[3][at]} * mask;
        }
      }
    }
    for (int row = size; row < strips_ * kSide; ++row) {
      *pack_at<Pack>(out - kTile + row % kSide * kSide) = *pack_at<Pack>(kIdentity[row % kSide]);
    }
  });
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
      solve_below<Pack>(lower_.data(), j + 1, end_strip, j, inverse_diagonal_.data());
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
        for (int i = start; i < stop; i += 2) {
          for (int j = first; j < end; ++j) {
            solve_below<Pack>(lower_.data(), i, std::min(i + 2, stop), j, inverse_diagonal_.data());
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
  vectorized([&](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    double* x = padded_.data();
    const double* scales = inverse_diagonal_.data();
    const int strips = strips_;
    const int last = size_ - 1;  // The padding repeats it, and has no effect on the rest.
    const double* tile = lower_.data();
    for (int s = 0; s < strips; ++s, tile += kTile) {  // L y = b
      Pack sums[kSide] = {};
      for (const double* y = x; y < x + s * kSide; y += kSide, tile += kTile) {
#pragma GCC unroll 4
        for (int c = 0; c < kSide; ++c) sums[c] += *pack_at<Pack>(tile + c * kSide) * y[c];
      }
      const Pack known = (sums[0] + sums[1]) + (sums[2] + sums[3]);
      double own[kSide];
#pragma GCC unroll 4
      for (int r = 0; r < kSide; ++r) {
        own[r] = b[std::min(s * kSide + r, last)] - known[r];
#pragma GCC unroll 4
        for (int c = 0; c < r; ++c) own[r] -= tile[c * kSide + r] * own[c];
        x[s * kSide + r] = own[r] *= scales[s * kSide + r];
      }
    }
    for (int s = strips - 1; s >= 0; --s) {  // L' x = y
      Pack sums[kSide] = {};
      for (int i = strips - 1; i > s; --i) {
        tile = strip(i) + s * kTile;
#pragma GCC unroll 4
        for (int c = 0; c < kSide; ++c)
          sums[c] += *pack_at<Pack>(tile + c * kSide) * *pack_at<Pack>(x + i * kSide);
      }
      tile = strip(s) + s * kTile;
      double own[kSide];
#pragma GCC unroll 4
      for (int c = kSide - 1; c >= 0; --c) {
        own[c] = x[s * kSide + c] - sum_lanes(sums[c]);
#pragma GCC unroll 4
        for (int r = kSide - 1; r > c; --r) own[c] -= tile[c * kSide + r] * own[r];
        b[std::min(s * kSide + c, last)] = own[c] *= scales[s * kSide + c];
      }
      *pack_at<Pack>(x + s * kSide) = Pack{own[0], own[1], own[2], own[3]};
    }
  });
}

// b' A^-1 b is the squared length of y in L y = b. The lanes hold different vectors.
void Cholesky::unexplained(const double* const* columns, std::size_t count, double* out) const {
  constexpr int kPacks = 4;
  constexpr std::size_t kWidth = kPacks * kLanes;
  std::vector<double> solved(size_ * kWidth);
  vectorized([&](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    const int size = size_;
    for (std::size_t first = 0; first < count; first += kWidth) {
      const std::size_t width = std::min(kWidth, count - first);
      Pack left[kPacks];
      std::fill_n(left, kPacks, Pack{1, 1, 1, 1});
      double* y = solved.data();
      for (int k = 0; k < size; ++k, y += kWidth) {
        const double* b = columns[k] + first;
        if (width < kWidth) b = std::copy_n(b, width, y) - width;
        const double* row = strip(k / kSide) + k % kSide;
        Pack rest[kPacks];
#pragma GCC unroll 4
        for (int i = 0; i < kPacks; ++i) rest[i] = *pack_at<Pack>(b + i * kLanes);
        for (const double* earlier = solved.data(); earlier < y; earlier += kWidth, row += kSide) {
#pragma GCC unroll 4
          for (int i = 0; i < kPacks; ++i) rest[i] -= *row * *pack_at<Pack>(earlier + i * kLanes);
        }
#pragma GCC unroll 4
        for (int i = 0; i < kPacks; ++i) {
          rest[i] *= inverse_diagonal_[k];
          left[i] -= rest[i] * rest[i];
          *pack_at<Pack>(y + i * kLanes) = rest[i];
        }
      }
      double values[kWidth];
#pragma GCC unroll 4
      for (int i = 0; i < kPacks; ++i) *pack_at<Pack>(values + i * kLanes) = left[i];
      std::copy_n(values, width, out + first);
    }
  });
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
          solve_tiles<Pack, 1>({upper_strip(i)}, strip(j) + i * kTile, j - i,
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
          Tile<Pack> tile[1] = {};
          const double* row_strip = upper_strip(i);
          subtract_product(tile, &row_strip, upper_strip(j) + (i - j) * kTile, strips_ - i);
          double values[kTile];
#pragma GCC unroll 4
          for (int c = 0; c < kSide; ++c) *pack_at<Pack>(values + c * kSide) = tile[0][c];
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
