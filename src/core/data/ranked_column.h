#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "core/data/ranks.h"
#include "core/data/table.h"
#include "core/support/control.h"

namespace condep {

/// A column reduced to order and ties, all that MIC and mutual information read. Made once, it
/// serves every pair.
struct RankedColumn : Ranking {
  bool category = false;  ///< The order of the groups means nothing.
};

using RankedColumns = std::vector<const RankedColumn*>;

RankedColumn rank_column(const double* values, std::size_t rows, ColumnKind kind);
/// `table` may be a coded view. `later_work` is the nanoseconds for each value that the caller will
/// then spend on threads. Once the cores are counted anyway, less work pays for a thread.
std::vector<RankedColumn> rank_columns(const Table& table, Control& control, double later_work = 0);

// The functions below reuse the memory of `result`, which must not be one of their inputs.

/// Moves row i of `column` to row destination[i] of `rows`, or leaves it out if that is kMissing.
/// With a permutation, this shuffles a column without sorting it again.
void move_rows(const RankedColumn& column, const std::vector<int>& destination, int rows,
               RankedColumn& result);

/// The column whose values are the pairs (major, minor), in that order of sorting. Both are
/// complete. Returns `major` itself when it has no ties to break, and otherwise `result`.
const RankedColumn& combine(const RankedColumn& major, const RankedColumn& minor,
                            RankedColumn& result);

/// Counts the rows `first` to `last` by their group in `column`, sooner than combine() would.
/// Writes the groups that occur, in no order, and their counts, and returns how many they are.
/// `groups` needs room for one more. `tally` has a 0 for each group of `column`, and is left so.
inline int count_groups(const int* first, const int* last, const RankedColumn& column, int* tally,
                        int* groups, int* counts) {
  const int* group_of = column.group.data();
  int found = 0;
  for (; first < last; ++first) {
    const int group = groups[found] = group_of[*first];
    found += tally[group]++ == 0;
  }
  for (int i = 0; i < found; ++i) counts[i] = std::exchange(tally[groups[i]], 0);
  return found;
}

/// combine() for any number of complete columns, with the memory that it takes.
class Combination {
 public:
  /// `first` to `last` is not empty. The result lasts until the next call.
  const RankedColumn& of(RankedColumns::const_iterator first, RankedColumns::const_iterator last);
  const RankedColumn& of(const RankedColumns& columns) {
    return of(columns.begin(), columns.end());
  }

 private:
  RankedColumn results_[2];
};

/// The complete rows of several columns. A result lasts until the next call.
class RowSubset {
 public:
  /// The rows that every column has. Complete columns are passed on as they are.
  const RankedColumns& complete(const RankedColumns& columns);
  const RankedColumns& complete(const RankedColumn& x, const RankedColumn& y);

 private:
  const RankedColumns& drop_incomplete();

  RankedColumns result_;
  std::vector<RankedColumn> subsets_;
  std::vector<char> is_complete_;
  std::vector<int> destination_;
};

}  // namespace condep
