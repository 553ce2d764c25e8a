#pragma once

#include <vector>

#include "core/data/ranked_column.h"

namespace condep {

/// Finds uneven copies, such as those of a resample, in a pair of rounded or counted values. There
/// rows also tie by chance, so no single row can be called a copy. But where the points fill an
/// area of the lattice, chance makes the counts of neighbouring cells vary as Poisson counts do,
/// and copies multiply that variance, in the cells and in the margins alike.
class LatticeCopyFilter {
 public:
  /// Complete columns with each cell's count divided by that factor. Anything but such a pair is
  /// passed on as it is. The result lasts until the next call.
  const RankedColumns& apply(const RankedColumns& columns);

 private:
  std::vector<int> counts_;
  std::vector<char> keep_;
  RowSubset subset_;
};

}  // namespace condep
