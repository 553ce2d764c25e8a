#include "core/information/mic/mic_units.h"

#include <algorithm>
#include <limits>

#include "core/information/mic/equipartition.h"
#include "core/support/scratch.h"

// These loops run over every point for every number of rows. Where the next clump starts cannot be
// predicted, so they do arithmetic on comparisons in place of branching.

namespace condep {
namespace {

constexpr int kCountsAtOnce = 4;
typedef int Counts __attribute__((vector_size(kCountsAtOnce * sizeof(int)), aligned(4), may_alias));

Counts* counts_at(int* values) { return reinterpret_cast<Counts*>(values); }

}  // namespace

void Orientation::assign(const RankedColumn& u, const RankedColumn& v, const double* f) {
  u_ = &u;
  v_ = &v;
  f_ = f;
  const int points = u.rows();
  merged_ = has_few_values(u);
  const std::size_t pairs = static_cast<std::size_t>(u.groups()) * v.groups();
  const std::size_t most_cells = merged_ ? std::min<std::size_t>(points, pairs) : points;
  int* v_group = room_for(v_group_, most_cells + 1);
  int* sizes = room_for(sizes_, most_cells);
  double* cut_costs = room_for(cut_costs_, most_cells);
  if (merged_) {
    merge_cells();
  } else {
    const int* order = u.order.data();
    const int* group = v.group.data();
    for (int i = 0; i < points; ++i) {
      v_group[i] = group[order[i]];
      sizes[i] = 1;
      cut_costs[i] = f[i + 1] + f[points - i - 1];
    }
    cells_ = points;
  }
  if (u.has_ties()) describe_groups();
}

void Orientation::merge_cells() {
  const int groups = u_->groups();
  const int* order = u_->order.data();
  const int* starts = u_->starts.data();
  int* v_group = v_group_.data();
  int* sizes = sizes_.data();
  int* tally = room_for(tally_, v_->groups());
  int* first_cell = room_for(first_cell_, groups + 1);
  int cells = 0;
  for (int g = 0; g < groups; ++g) {
    first_cell[g] = cells;
    cells += count_groups(order + starts[g], order + starts[g + 1], *v_, tally, v_group + cells,
                          sizes + cells);
  }
  cells_ = first_cell[groups] = cells;
}

void Orientation::describe_groups() {
  constexpr double kNoCut = std::numeric_limits<double>::infinity();
  const int points = u_->rows();
  const int groups = u_->groups();
  const int* starts = u_->starts.data();
  const int* first_cell = merged_ ? first_cell_.data() : starts;
  const int* v_group = v_group_.data();
  double* cut_costs = cut_costs_.data();
  Span* spans = room_for(spans_, groups);
  for (int g = 0; g < groups; ++g) {
    // With the two ends taken first, groups of one or two cells need no loop.
    const int first = first_cell[g];
    const int last = first_cell[g + 1] - 1;
    Span span{std::min(v_group[first], v_group[last]), std::max(v_group[first], v_group[last])};
    for (int cell = first + 1; cell < last; ++cell) {
      span = {std::min(span.lowest, v_group[cell]), std::max(span.highest, v_group[cell])};
      cut_costs[cell] = kNoCut;
    }
    spans[g] = span;
    cut_costs[first] = kNoCut;
    cut_costs[last] = f_[starts[g + 1]] + f_[points - starts[g + 1]];
  }
}

void Units::split_rows(const Orientation& pair, int most_rows) {
  pair_ = &pair;
  const int groups = pair.v_->groups();
  int* firsts = room_for(row_starts_, std::min(most_rows, groups) + 1);
  const int rows = rows_ = equipartition(pair.v_->starts.data(), groups, most_rows, firsts);
  // Each row may run over into the next, which is filled later.
  int* row_of_group = room_for(row_of_group_, groups + 2 * kCountsAtOnce);
  for (int row = 0; row < rows; ++row) {
    for (int g = firsts[row], end = firsts[row + 1]; g < end; g += 2 * kCountsAtOnce) {
      *counts_at(row_of_group + g) = *counts_at(row_of_group + g + kCountsAtOnce) = Counts{} + row;
    }
  }
}

double Units::two_column_bound() {
  const Orientation& pair = *pair_;
  const double* f = pair.f_;
  Sides* sides = room_for(sides_, rows_);
  for (int row = 0; row < rows_; ++row) {
    const int size = pair.v_->starts[row_starts_[row + 1]] - pair.v_->starts[row_starts_[row]];
    sides[row] = {0, size, f[size]};
  }
  const int cells = pair.cells_;
  const int* sizes = pair.sizes_.data();
  const int* v_group = pair.v_group_.data();
  const double* cut_costs = pair.cut_costs_.data();
  const int* row_of_group = row_of_group_.data();
  double gain = f[points()];
  double best = 0;
  for (int cell = 0; cell < cells; ++cell) {
    Sides& row = sides[row_of_group[v_group[cell]]];
    const int moved = sizes[cell];
    const double worth = f[row.left += moved] + f[row.right -= moved];
    gain += worth - row.worth;
    row.worth = worth;
    best = std::max(best, gain - cut_costs[cell]);
  }
  return best / points();
}

void Units::find_units(int most_units) {
  find_clumps();
  if (count_ > most_units) merge_clumps(most_units);
  count_points();
}

// A clump is a run of groups that lie wholly in one row, or a single group that does not.
void Units::find_clumps() {
  const Orientation& pair = *pair_;
  constexpr int kNoRow = -1;
  const int groups = pair.u_->groups();
  const int* row_of_group = row_of_group_.data();
  int* starts = room_for(unit_starts_, groups + 1 + kPadding);
  int clumps = 0;
  int open_row = kNoRow;
  if (pair.u_->has_ties()) {
    const Orientation::Span* spans = pair.spans_.data();
    const int* points_before = pair.u_->starts.data();
    for (int g = 0; g < groups; ++g) {
      const int lowest = row_of_group[spans[g].lowest];
      const int highest = row_of_group[spans[g].highest];
      starts[clumps] = points_before[g];
      clumps += ((lowest ^ open_row) | (lowest ^ highest)) != 0;
      open_row = lowest | -static_cast<int>(lowest != highest);
    }
  } else {
    const int* v_group = pair.v_group_.data();
    for (int g = 0; g < groups; ++g) {
      const int row = row_of_group[v_group[g]];
      starts[clumps] = g;
      clumps += row != open_row;
      open_row = row;
    }
  }
  starts[clumps] = points();
  count_ = clumps;
}

void Units::merge_clumps(int most_units) {
  int* starts = unit_starts_.data();
  int* firsts = room_for(first_clumps_, most_units + 1);
  const int count = count_ = equipartition(starts, count_, most_units, firsts);
  for (int t = 0; t <= count; ++t) starts[t] = starts[firsts[t]];
}

void Units::count_points() {
  const Orientation& pair = *pair_;
  const int cells = pair.cells_;
  const int rows = rows_;
  const int count = count_;
  const int stride = stride_ = (rows / kCountsAtOnce + 1) * kCountsAtOnce;
  int* starts = unit_starts_.data();
  int* step_at = room_for(step_at_cell_, cells);
  if (pair.merged_) {
    const RankedColumn& u = *pair.u_;
    for (int t = 0; t < count; ++t) step_at[pair.first_cell_[u.group[u.order[starts[t]]]]] = stride;
  } else {
    for (int t = 0; t < count; ++t) step_at[starts[t]] = stride;
  }

  const int size = (count + 1 + kPadding) * stride;
  int* before = room_for(before_, size);
  std::fill_n(before, size, 0);
  const int* row_of_group = row_of_group_.data();
  const int* v_group = pair.v_group_.data();
  const int* sizes = pair.sizes_.data();
  int* unit = before;
  for (int cell = 0; cell < cells; ++cell) {
    unit += step_at[cell];
    unit[row_of_group[v_group[cell]]] += sizes[cell];
  }
  std::fill_n(step_at, cells, 0);

  for (int row = 0; row < rows; row += kCountsAtOnce) {
    Counts sums = {};
    for (int i = row; i < size; i += stride)
      *counts_at(before + i) = sums += *counts_at(before + i);
  }
  std::fill_n(starts + count + 1, kPadding, starts[count]);
  for (int t = 0; t <= count + kPadding; ++t) before[t * stride + rows] = starts[t];
}

}  // namespace condep
