#pragma once

#include <cstddef>
#include <vector>

namespace condep {

/// A category holds the codes 1, 2, ...; an ordered column holds a few numbered levels.
enum class ColumnKind { kNumber, kOrdered, kCategory };

/// A view of observations that someone else owns. NaN is a missing value.
struct Table {
  std::size_t rows = 0;
  std::vector<const double*> columns;
  std::vector<ColumnKind> kinds;
};

}  // namespace condep
