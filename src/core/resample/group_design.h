#pragma once

// Which rows change groups together, and the ways to deal them out.

#include <cstddef>
#include <vector>

#include "core/resample/group_rows.h"
#include "core/support/random.h"

namespace condep {

/// A unit is a cluster, or else a row. A cell is the rows of one unit in one group.
struct GroupDesign {
  explicit GroupDesign(const std::vector<GroupData>& groups);

  std::size_t units() const { return first_cell.size() - 1; }

  /// Where each unit starts among the cells, and each cell among `rows`; then their ends.
  std::vector<std::size_t> first_cell;
  std::vector<std::size_t> first_row;
  std::vector<int> group_of_cell;
  std::vector<int> rows;

  /// How many units have cells in just these groups.
  struct Pattern {
    std::vector<int> groups;
    std::size_t units;
  };
  /// By the number of cells.
  std::vector<std::vector<Pattern>> patterns;
};

/// One random permutation, a unit at a time. Units with equally many cells exchange their groups,
/// and the cells of a unit take these in a random order. So independent units change groups, and
/// pairs swap their two.
class Dealer {
 public:
  explicit Dealer(const GroupDesign& design);

  /// The groups for the cells of the next unit.
  const std::vector<int>& deal(std::size_t cells, RandomStream& random);

 private:
  std::vector<std::vector<GroupDesign::Pattern>> left_;
  std::vector<std::size_t> units_left_;
};

}  // namespace condep
