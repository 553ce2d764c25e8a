#pragma once

#include <cstddef>
#include <vector>

#include "core/data/ranked_column.h"
#include "core/regression/series.h"

namespace condep {

/// One group that holds every row.
RankedColumn single_stratum(std::size_t rows);

/// The combinations that occur, ordered by `outer` and then by `inner`. Both are complete.
RankedColumn cross(const RankedColumn& outer, const RankedColumn& inner);

std::vector<int> group_sizes(const RankedColumn& column);

/// Calls `body` for each of 0..count-1, in turn from four parts. Where rows are sorted by group, an
/// addition to a group's sum then seldom waits for the one before.
template <class Body>
CONDEP_INLINE void for_each_interleaved(std::size_t count, const Body& body) {
  const std::size_t part = count / 4;
  for (std::size_t i = 0; i < part; ++i) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) body(k * part + i);
  }
  for (std::size_t i = 4 * part; i < count; ++i) body(i);
}

/// The sum of a[row] * b[row] in each group.
Series group_products(const RankedColumn& column, const Series& a, const Series& b);

/// 1 in the rows of `group`, and 0 in the others.
Series indicator(const RankedColumn& column, int group);

}  // namespace condep
