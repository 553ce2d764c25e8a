#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/data/columns.h"
#include "core/data/table.h"

namespace condep {

/// What may distort a table's correlations. The columns come most suspect first.
struct Suspects {
  /// The first or last row, if in most columns it is the sum of the other rows.
  std::optional<std::size_t> totals_row;
  /// Columns whose farthest value is too far for Gaussian data.
  std::vector<int> wild;
  std::vector<int> skewed;
};

/// `columns` summarises the table's own values; if it is empty, only a totals row is looked for.
/// A column of two values is no suspect: it can be lopsided, but no transformation changes it.
Suspects find_suspects(const Table& table, const std::vector<ColumnSummary>& columns);

/// Whether the skew is strong, and more than chance gives one of `among` columns.
bool is_skewed(const ColumnSummary& column, std::size_t among);

}  // namespace condep
