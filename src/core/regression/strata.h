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

/// The sum of a[row] * b[row] in each group.
Series group_products(const RankedColumn& column, const Series& a, const Series& b);

/// 1 in the rows of `group`, and 0 in the others.
Series indicator(const RankedColumn& column, int group);

}  // namespace condep
