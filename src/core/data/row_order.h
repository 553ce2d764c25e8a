#pragma once

#include <vector>

#include "core/data/table.h"
#include "core/support/control.h"

namespace condep {

/// What the order of a table's first rows suggests. Order alone cannot tell a time series from a
/// sorted table, so this is a reason to ask the user and never to change a number.
struct RowOrder {
  /// The columns that move like a random walk. Empty unless two do, and a quarter of all.
  std::vector<int> wandering;
  /// Whether neighbouring rows are alike in two or more columns.
  bool neighbours_alike = false;
};

RowOrder inspect_row_order(const Table& table, Control& control);

}  // namespace condep
