#pragma once

#include <vector>

#include "core/data/ranked_column.h"

namespace condep {

/// False where the `sizes` of the distinct rows alone show that `CopyFilter` would find no copies.
/// `isolated_ties` is whether any column has them.
bool sizes_allow_copies(const std::vector<int>& sizes, bool isolated_ties);

/// Tells rows that were copied (by a join, a resample or a file read twice) from rows that tie
/// because the values are few. Copies make any two columns look like functions of each other.
class CopyFilter {
 public:
  /// Complete columns with each copied row once, and true ties thinned to keep their share.
  /// Columns without copies are passed on as they are. The result lasts until the next call.
  const RankedColumns& apply(const RankedColumns& columns);

 private:
  double find_copied_measurements(const RankedColumns& columns, const RankedColumn& cells);
  void mark_private_cells(const RankedColumns& columns, const RankedColumn& column,
                          const RankedColumn& cells);

  Combination combination_;
  RowSubset subset_;
  std::vector<char> is_single_;  // For each distinct row: it stands for one observation.
  std::vector<int> cells_of_value_;
  std::vector<int> sizes_;
  std::vector<char> keep_;
};

}  // namespace condep
