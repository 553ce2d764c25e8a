#pragma once

#include <vector>

#include "core/data/columns.h"
#include "core/data/table.h"

namespace condep {

/// The columns that may distort Pearson's correlations.
struct Suspects {
  /// Columns in which one value is far from all the others, and the row of each such value.
  std::vector<int> wild;
  std::vector<int> wild_rows;
  /// The other columns that are strongly skewed.
  std::vector<int> skewed;
};

/// A column of two values is no suspect: it can be lopsided, but no transformation changes it.
Suspects find_suspects(const Table& table, const std::vector<ColumnSummary>& columns);

/// The first or last row, if in most columns it is the sum of the other rows.
std::vector<int> totals_rows(const Table& table);

}  // namespace condep
