#include "core/data/ranked_column.h"

#include <algorithm>

#include "core/support/parallel.h"

namespace condep {
namespace {

constexpr double kNanosecondsPerValue = 12;

}  // namespace

RankedColumn rank_column(const double* values, std::size_t rows, ColumnKind kind) {
  RankedColumn column{rank_values(values, rows)};
  column.category = kind == ColumnKind::kCategory;
  return column;
}

std::vector<RankedColumn> rank_columns(const Table& table, Control& control, double later_work) {
  const std::size_t count = table.columns.size();
  std::vector<RankedColumn> columns(count);
  const double work = (kNanosecondsPerValue + later_work) * static_cast<double>(count * table.rows);
  parallel_for(control, count, control.workers(count, work), [&](std::size_t j, int) {
    std::vector<double> widened(table.columns[j] == nullptr ? table.rows : 0);
    if (!widened.empty()) widen_codes(table.codes[j], table.rows, widened.data());
    const double* values = widened.empty() ? table.columns[j] : widened.data();
    columns[j] = rank_column(values, table.rows, table.kinds[j]);
  });
  return columns;
}

void move_rows(const RankedColumn& column, const std::vector<int>& destination, int rows,
               RankedColumn& result) {
  result.group.assign(rows, RankedColumn::kMissing);
  result.order.clear();
  for (const int row : column.order) {
    const int moved = destination[row];
    if (moved == RankedColumn::kMissing) continue;
    result.order.push_back(moved);
    result.group[moved] = column.group[row];
  }
  // Groups that lost every row leave gaps in the numbering, which this closes.
  int previous = RankedColumn::kMissing;
  result.starts.clear();
  for (int i = 0; i < result.observed(); ++i) {
    int& group = result.group[result.order[i]];
    if (group != previous) result.starts.push_back(i);
    previous = group;
    group = result.groups();
  }
  result.starts.push_back(result.observed());
  result.category = column.category;
}

const RankedColumn& combine(const RankedColumn& major, const RankedColumn& minor,
                            RankedColumn& result) {
  if (!major.has_ties()) return major;
  const int rows = major.rows();
  const int minor_groups = minor.groups();
  result.group.resize(rows);
  result.order.resize(rows);
  result.starts = major.starts;
  int* order = result.order.data();

  // Deals the rows out to their major groups, and marks with ~ each that starts a new pair. Until
  // that is done, result.group holds the last minor group that each major group got, plus 1.
  int* latest = result.group.data();
  std::fill_n(latest, major.groups(), 0);
  int* next = result.starts.data();
  const int* major_of = major.group.data();
  const int* minor_order = minor.order.data();
  int pairs = 0;
  for (int g = 1, i = 0; g <= minor_groups; ++g) {
    for (const int end = minor.starts[g]; i < end; ++i) {
      const int row = minor_order[i];
      const int is_new = std::exchange(latest[major_of[row]], g) != g;
      order[next[major_of[row]]++] = row ^ -is_new;
      pairs += is_new;
    }
  }

  result.starts.resize(pairs + 1);
  int* starts = result.starts.data();
  int* group = result.group.data();
  for (int i = 0, pair = -1; i < rows; ++i) {
    const int is_new = order[i] < 0;
    starts[pair + 1] = i;
    group[order[i] ^= -is_new] = pair += is_new;
  }
  starts[pairs] = rows;
  return result;
}

const RankedColumn& Combination::of(RankedColumns::const_iterator first,
                                    RankedColumns::const_iterator last) {
  const RankedColumn* combined = *first;
  for (int turn = 0; ++first != last; turn = 1 - turn) {
    combined = &combine(*combined, **first, results_[turn]);
  }
  return *combined;
}

const RankedColumns& RowSubset::complete(const RankedColumns& columns) {
  result_ = columns;
  return drop_incomplete();
}

const RankedColumns& RowSubset::complete(const RankedColumn& x, const RankedColumn& y) {
  result_.resize(2);
  result_[0] = &x;
  result_[1] = &y;
  return drop_incomplete();
}

const RankedColumns& RowSubset::drop_incomplete() {
  const int rows = result_.front()->rows();
  const auto is_whole = [&](const RankedColumn* column) { return column->observed() == rows; };
  if (std::all_of(result_.begin(), result_.end(), is_whole)) return result_;
  is_complete_.assign(rows, 1);
  for (const RankedColumn* column : result_) {
    for (int row = 0; row < rows; ++row) {
      is_complete_[row] &= static_cast<char>(column->group[row] != RankedColumn::kMissing);
    }
  }
  int kept = 0;
  destination_.resize(rows);
  for (int row = 0; row < rows; ++row) {
    destination_[row] = is_complete_[row] != 0 ? kept++ : RankedColumn::kMissing;
  }
  subsets_.resize(result_.size());
  for (std::size_t j = 0; j < result_.size(); ++j) {
    move_rows(*result_[j], destination_, kept, subsets_[j]);
    result_[j] = &subsets_[j];
  }
  return result_;
}

}  // namespace condep
