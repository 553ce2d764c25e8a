#include "core/information/entropy/copies.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace condep {
namespace {

// Fewer distinct rows than this are taken to be all the values that there are. It takes twice as
// many if they repeat more than kMostLooseCopies times on average.
constexpr int kFewestDistinct = 11;

// Repeats are copies only if there are this many times as many as chance would explain.
constexpr int kBeyondChance = 3;

// So many rounded rows may repeat by luck, even with no other row near them.
constexpr int kLuckyRepeats = 4;

// Chance must be less likely than exp(-kLeastSurprise) to have made the repeats.
constexpr double kLeastSurprise = 12;

// Rows that repeat more often than this on average look like a table of counts.
constexpr int kMostLooseCopies = 10;

// A point with probability of its own, such as (0, 0), is one of at most kMostAtoms rows that
// repeat over kAtomRatio times as often as all the rest.
constexpr int kMostAtoms = 10;
constexpr int kAtomRatio = 4;

bool repeat_often(int rows, int distinct) { return rows / distinct > kMostLooseCopies; }

bool enough_for_copies(int rows, int distinct) {
  return distinct < rows && distinct >= kFewestDistinct * (repeat_often(rows, distinct) ? 2 : 1);
}

template <class Size>
int common_factor(int count, const Size& size) {
  int factor = 0;
  for (int cell = 0; cell < count && factor != 1; ++cell) factor = std::gcd(factor, size(cell));
  return factor;
}

bool may_hold_copies(const RankedColumns& columns, const RankedColumn& cells) {
  if (!enough_for_copies(cells.rows(), cells.groups())) return false;
  // Where a category settles the whole row, its members are alike by right.
  return std::none_of(columns.begin(), columns.end(), [&](const RankedColumn* column) {
    return column->category && column->groups() == cells.groups();
  });
}

bool is_balanced(const RankedColumn* column) {
  for (int g = 1; g < column->groups(); ++g) {
    if (column->group_size(g) != column->group_size(0)) return false;
  }
  return true;
}

// The number of times that a whole table was repeated. Chance does not give every row's count a
// common factor, but a designed experiment does, and it has a column with equal counts.
int whole_copies(const RankedColumns& columns, const RankedColumn& cells) {
  const int factor =
      common_factor(cells.groups(), [&](int cell) { return cells.group_size(cell); });
  return factor > 1 && std::none_of(columns.begin(), columns.end(), is_balanced) ? factor : 1;
}

// How often rows with neighbouring values of `column` agree in all the other columns; never 0.
double neighbour_agreement(const RankedColumns& columns, const RankedColumn& column) {
  double agreeing = 1;
  for (int value = 1; value < column.groups(); ++value) {
    const int row = column.first_row(value);
    const int neighbour = column.first_row(value - 1);
    agreeing += std::all_of(columns.begin(), columns.end(), [&](const RankedColumn* other) {
      return other == &column || other->group[row] == other->group[neighbour];
    });
  }
  return agreeing / column.groups();
}

double tied_pairs(const RankedColumn& column) {
  double pairs = 0;
  for (int g = 0; g < column.groups(); ++g) {
    pairs += column.group_size(g) * (column.group_size(g) - 1.0) / 2;
  }
  return pairs;
}

// How many distinct rows have another one `step(j)` values further along each column j.
template <class Step>
int count_adjacent(const RankedColumns& columns, const RankedColumn& cells, const Step& step) {
  const auto compare = [&](int other, int cell) {
    int difference = 0;
    for (std::size_t j = 0; j < columns.size() && difference == 0; ++j) {
      const std::vector<int>& group = columns[j]->group;
      difference = group[cells.first_row(other)] - group[cells.first_row(cell)] - step(j);
    }
    return difference;
  };
  int adjacent = 0;
  for (int cell = 0, other = 0; cell < cells.groups(); ++cell) {
    while (other + 1 < cells.groups() && compare(other, cell) < 0) ++other;
    adjacent += compare(other, cell) == 0;
  }
  return adjacent;
}

// Rounded measurements tie column by column, but a whole row should repeat no more often than the
// margins lead one to expect, or, where the columns are related, than the next cell is occupied.
bool repeats_exceed_chance(const RankedColumns& columns, const RankedColumn& cells) {
  if (repeat_often(cells.rows(), cells.groups())) return false;
  const double pairs = cells.rows() * (cells.rows() - 1.0) / 2;
  double expected = pairs;
  for (const RankedColumn* column : columns) {
    if (column->groups() == cells.groups()) return false;  // A function repeats its rows by right.
    expected *= tied_pairs(*column) / pairs;
  }
  if (tied_pairs(cells) <= kBeyondChance * expected) return false;

  int repeated = 0;
  for (int cell = 0; cell < cells.groups(); ++cell) repeated += cells.group_size(cell) > 1;
  // One step along each axis, and along the two diagonals of x and y.
  const std::size_t last = columns.size() - 1;
  int adjacent = count_adjacent(columns, cells, [](std::size_t) { return 1; }) +
                 count_adjacent(columns, cells, [&](std::size_t j) { return j == last ? -1 : 1; });
  for (std::size_t axis = 0; axis <= last; ++axis) {
    adjacent += count_adjacent(columns, cells, [&](std::size_t j) { return j == axis ? 1 : 0; });
  }
  return repeated > adjacent + kLuckyRepeats;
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

bool sizes_allow_copies(const std::vector<int>& sizes, bool isolated_ties) {
  const int rows = std::accumulate(sizes.begin(), sizes.end(), 0);
  const auto distinct = static_cast<int>(sizes.size());
  return enough_for_copies(rows, distinct) &&
         (isolated_ties || !repeat_often(rows, distinct) ||
          common_factor(distinct, [&](int cell) { return sizes[cell]; }) > 1);
}

// Marks the distinct rows that have a value of one column to themselves, if its values repeat along
// with the whole row far more often than neighbouring values share the rest of a row.
void CopyFilter::mark_private_cells(const RankedColumns& columns, const RankedColumn& column,
                                    const RankedColumn& cells) {
  const auto value_of = [&](int cell) { return column.group[cells.first_row(cell)]; };
  cells_of_value_.assign(column.groups(), 0);
  for (int cell = 0; cell < cells.groups(); ++cell) ++cells_of_value_[value_of(cell)];
  int copied = 0;
  int shared = 0;
  int repeats = 0;
  for (int value = 0; value < column.groups(); ++value) {
    const bool is_private = cells_of_value_[value] == 1;
    if (column.group_size(value) > 1) ++(is_private ? copied : shared);
    if (is_private) repeats += column.group_size(value) - 1;
  }
  if (copied <= kBeyondChance * shared) return;
  if (repeats * -std::log(neighbour_agreement(columns, column)) < kLeastSurprise) return;
  for (int cell = 0; cell < cells.groups(); ++cell) {
    if (cells_of_value_[value_of(cell)] == 1) is_single_[cell] = 1;
  }
}

// Marks the distinct rows that are one measurement each, and returns their mean number of copies.
double CopyFilter::find_copied_measurements(const RankedColumns& columns,
                                            const RankedColumn& cells) {
  for (const RankedColumn* column : columns) {
    if (column->isolated_ties && column->groups() >= kFewestDistinct) {
      mark_private_cells(columns, *column, cells);
    }
  }
  if (repeats_exceed_chance(columns, cells)) is_single_.assign(cells.groups(), 1);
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
  if (!may_hold_copies(columns, cells)) return columns;

  is_single_.assign(cells.groups(), 0);
  double copies = whole_copies(columns, cells);
  if (copies == 1) copies = find_copied_measurements(columns, cells);
  if (copies == 1) return columns;

  keep_.assign(cells.rows(), 0);
  for (int cell = 0; cell < cells.groups(); ++cell) {
    const double share = is_single_[cell] != 0 ? 1 : std::round(cells.group_size(cell) / copies);
    for (int i = 0; i < std::max(share, 1.0); ++i) keep_[cells.order[cells.starts[cell] + i]] = 1;
  }
  return subset_.select(columns, keep_);
}

}  // namespace condep
