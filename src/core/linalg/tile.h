#pragma once

#include <cstddef>

#include "core/support/simd.h"

namespace condep {

/// Four rows by four columns of a column-major matrix, in registers.
template <class Pack>
using Tile = Pack[kLanes];

template <class Pack>
CONDEP_INLINE void read_tile(Tile<Pack>& tile, const double* values, std::size_t stride = kLanes) {
#pragma GCC unroll 4
  for (int c = 0; c < kLanes; ++c) tile[c] = *pack_at<Pack>(values + c * stride);
}

template <class Pack>
CONDEP_INLINE void write_transposed(const Tile<Pack>& tile, double* to, std::size_t stride) {
  // In two steps, each of which is one instruction for a pack.
  const Pack a{tile[0][0], tile[1][0], tile[0][2], tile[1][2]};
  const Pack b{tile[0][1], tile[1][1], tile[0][3], tile[1][3]};
  const Pack c{tile[2][0], tile[3][0], tile[2][2], tile[3][2]};
  const Pack d{tile[2][1], tile[3][1], tile[2][3], tile[3][3]};
  *pack_at<Pack>(to) = Pack{a[0], a[1], c[0], c[1]};
  *pack_at<Pack>(to + stride) = Pack{b[0], b[1], d[0], d[1]};
  *pack_at<Pack>(to + 2 * stride) = Pack{a[2], a[3], c[2], c[3]};
  *pack_at<Pack>(to + 3 * stride) = Pack{b[2], b[3], d[2], d[3]};
}

}  // namespace condep
