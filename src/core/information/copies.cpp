#include "core/information/copies.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace condep {
namespace {

// Fewer distinct rows than this are taken to be all the values that there are.
constexpr int kFewestDistinct = 20;

// A column shows copies if its values repeat with the whole row this many times as often as they
// repeat without it.
constexpr int kCopiedToShared = 3;

// A point with probability of its own, such as (0, 0), is one of at most kMostAtoms rows that
// repeat over kAtomRatio times as often as all the rest.
constexpr int kMostAtoms = 10;
constexpr int kAtomRatio = 4;

bool is_balanced(const RankedColumn* column) {
  for (int g = 1; g < column->groups(); ++g) {
    if (column->group_size(g) != column->group_size(0)) return false;
  }
  return true;
}

// The number of times that a whole table was repeated. Chance does not give every row's count a
// common factor, but a designed experiment does, and it has a column with equal counts.
int whole_copies(const RankedColumns& columns, const RankedColumn& cells) {
  int factor = 0;
  for (int cell = 0; cell < cells.groups() && factor != 1; ++cell) {
    factor = std::gcd(factor, cells.group_size(cell));
  }
  return factor > 1 && std::none_of(columns.begin(), columns.end(), is_balanced) ? factor : 1;
}

// The largest size that is not an atom's. Reorders `sizes`.
int largest_ordinary_size(std::vector<int>& sizes) {
  const int leading = std::min<int>(kMostAtoms + 1, sizes.size());
  std::partial_sort(sizes.begin(), sizes.begin() + leading, sizes.end(), std::greater<>());
  for (int i = leading - 1; i > 0; --i) {
    if (sizes[i - 1] > kAtomRatio * sizes[i]) return sizes[i];
  }
  return sizes.front();
}

}  // namespace

// Marks the distinct rows that have a value of `column` to themselves, if the column shows copies.
void CopyFilter::mark_private_cells(const RankedColumn& column, const RankedColumn& cells) {
  const auto value_of = [&](int cell) { return column.group[cells.first_row(cell)]; };
  cells_of_value_.assign(column.groups(), 0);
  for (int cell = 0; cell < cells.groups(); ++cell) ++cells_of_value_[value_of(cell)];
  int copied = 0;
  int shared = 0;
  for (int value = 0; value < column.groups(); ++value) {
    if (column.group_size(value) > 1) ++(cells_of_value_[value] == 1 ? copied : shared);
  }
  if (copied <= kCopiedToShared * shared) return;
  for (int cell = 0; cell < cells.groups(); ++cell) {
    if (cells_of_value_[value_of(cell)] == 1) is_single_[cell] = 1;
  }
}

// Marks the distinct rows that are one measurement each, and returns their mean number of copies.
double CopyFilter::find_copied_measurements(const RankedColumns& columns,
                                            const RankedColumn& cells) {
  is_single_.assign(cells.groups(), 0);
  for (const RankedColumn* column : columns) {
    if (column->isolated_ties && column->groups() >= kFewestDistinct) {
      mark_private_cells(*column, cells);
    }
  }
  sizes_.clear();
  for (int cell = 0; cell < cells.groups(); ++cell) {
    if (is_single_[cell] != 0) sizes_.push_back(cells.group_size(cell));
  }
  if (sizes_.empty()) return 1;

  const int largest = largest_ordinary_size(sizes_);
  double rows = 0;
  double measurements = 0;
  for (int cell = 0; cell < cells.groups(); ++cell) {
    if (cells.group_size(cell) > largest) is_single_[cell] = 0;
    rows += is_single_[cell] * cells.group_size(cell);
    measurements += is_single_[cell];
  }
  return rows / measurements;
}

const RankedColumns& CopyFilter::apply(const RankedColumns& columns) {
  const auto has_ties = [](const RankedColumn* column) { return column->has_ties(); };
  if (!std::all_of(columns.begin(), columns.end(), has_ties)) return columns;
  const RankedColumn& cells = combination_.of(columns);
  if (!cells.has_ties() || cells.groups() < kFewestDistinct) return columns;

  double copies = find_copied_measurements(columns, cells);
  if (copies == 1) copies = whole_copies(columns, cells);
  if (copies == 1) return columns;

  keep_.assign(cells.rows(), 0);
  for (int cell = 0; cell < cells.groups(); ++cell) {
    const double share = is_single_[cell] != 0 ? 1 : std::round(cells.group_size(cell) / copies);
    for (int i = 0; i < std::max(share, 1.0); ++i) keep_[cells.order[cells.starts[cell] + i]] = 1;
  }
  return subset_.select(columns, keep_);
}

}  // namespace condep
