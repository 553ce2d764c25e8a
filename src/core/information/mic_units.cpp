#include "core/information/mic_units.h"

#include <algorithm>

#include "core/information/equipartition.h"
#include "core/information/scratch.h"

// These loops run over every point for every number of rows. Where the next clump starts cannot be
// predicted, so they do arithmetic on comparisons in place of branching.

namespace condep {
namespace {

constexpr int kCountsAtOnce = 4;
typedef int Counts __attribute__((vector_size(kCountsAtOnce * sizeof(int)), aligned(4), may_alias));

}  // namespace

void Orientation::assign(const RankedColumn& u, const RankedColumn& v) {
  u_ = &u;
  v_ = &v;
  cells_ = &combine(u, v, tied_cells_);
  const int cells = cells_->groups();
  int* v_group = room_for(v_group_, cells);
  for (int cell = 0; cell < cells; ++cell) v_group[cell] = v.group[cells_->first_row(cell)];
  if (!u.has_ties()) return;
  const int groups = u.groups();
  int* first_cell = room_for(first_cell_, groups + 1);
  for (int g = 0; g < groups; ++g) first_cell[g] = cells_->group[cells_->order[u.starts[g]]];
  first_cell[groups] = cells;
}

void Units::split_rows(const Orientation& pair, int most_rows) {
  pair_ = &pair;
  const RankedColumn& v = *pair.v_;
  const int* starts = v.starts.data();
  int* firsts = room_for(row_starts_, most_rows + 1);
  rows_ = equipartition(
      v.groups(), most_rows, [&](int group) { return starts[group]; }, firsts);
  int* row_of_group = room_for(row_of_group_, v.groups());
  for (int row = 0; row < rows_; ++row) {
    std::fill(row_of_group + firsts[row], row_of_group + firsts[row + 1], row);
  }
}

double Units::two_column_bound(const double* f) {
  Sides* sides = room_for(sides_, rows_);
  for (int row = 0; row < rows_; ++row) {
    const int size = pair_->v_->starts[row_starts_[row + 1]] - pair_->v_->starts[row_starts_[row]];
    sides[row] = {0, size, f[size]};
  }
  const int points = this->points();
  const int cells = pair_->cells_->groups();
  const int* starts = pair_->cells_->starts.data();
  const int* v_group = pair_->v_group_.data();
  const int* row_of_group = row_of_group_.data();
  double gain = f[points];
  double best = 0;
  for (int cell = 0; cell < cells; ++cell) {
    const int passed = starts[cell + 1];
    Sides& row = sides[row_of_group[v_group[cell]]];
    const int moved = passed - starts[cell];
    const double worth = f[row.left += moved] + f[row.right -= moved];
    gain += worth - row.worth;
    row.worth = worth;
    best = std::max(best, gain - (f[passed] + f[points - passed]));
  }
  return best / points;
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
  const int cells = pair.cells_->groups();
  const int groups = pair.u_->groups();
  const int* v_group = pair.v_group_.data();
  const int* row_of_group = row_of_group_.data();
  int* row_of_cell = room_for(row_of_cell_, cells);
  int* starts = room_for(unit_starts_, groups + 1);
  int clumps = 0;
  int open_row = kNoRow;
  if (pair.u_->has_ties()) {
    for (int cell = 0; cell < cells; ++cell) row_of_cell[cell] = row_of_group[v_group[cell]];
    const int* first_cell = pair.first_cell_.data();
    for (int g = 0; g < groups; ++g) {
      const int lowest = row_of_cell[first_cell[g]];
      const int highest = row_of_cell[first_cell[g + 1] - 1];
      starts[clumps] = g;
      clumps += ((lowest ^ open_row) | (lowest ^ highest)) != 0;
      open_row = lowest == highest ? lowest : kNoRow;
    }
  } else {
    for (int g = 0; g < groups; ++g) {
      const int row = row_of_cell[g] = row_of_group[v_group[g]];
      starts[clumps] = g;
      clumps += row != open_row;
      open_row = row;
    }
  }
  starts[clumps] = groups;
  count_ = clumps;
}

void Units::merge_clumps(int most_units) {
  const int* points_before = pair_->u_->starts.data();
  int* starts = unit_starts_.data();
  int* firsts = room_for(first_clumps_, most_units + 1);
  count_ = equipartition(
      count_, most_units, [&](int clump) { return points_before[starts[clump]]; }, firsts);
  for (int t = 0; t <= count_; ++t) starts[t] = starts[firsts[t]];
}

void Units::count_points() {
  const Orientation& pair = *pair_;
  const int cells = pair.cells_->groups();
  const int rows = rows_;
  const int count = count_;
  const int stride = stride_ = (rows / kCountsAtOnce + 1) * kCountsAtOnce;
  const bool tied = pair.u_->has_ties();
  const int* starts = unit_starts_.data();
  const int* first_cell = pair.first_cell_.data();
  int* step_at = room_for(step_at_cell_, cells);
  for (int t = 0; t < count; ++t) step_at[tied ? first_cell[starts[t]] : starts[t]] = stride;

  const int size = (count + 1 + kPadding) * stride;
  int* before = room_for(before_, size);
  std::fill_n(before, size, 0);
  const int* row_of_cell = row_of_cell_.data();
  const int* cell_starts = pair.cells_->starts.data();
  int* unit = before;
  for (int cell = 0; cell < cells; ++cell) {
    unit += step_at[cell];
    unit[row_of_cell[cell]] += cell_starts[cell + 1] - cell_starts[cell];
  }
  std::fill_n(step_at, cells, 0);

  for (int row = 0; row < rows; row += kCountsAtOnce) {
    Counts sums = {};
    for (int i = row; i < size; i += stride) {
      Counts* counts = reinterpret_cast<Counts*>(before + i);
      *counts = sums += *counts;
    }
  }
  const int* points_before = pair.u_->starts.data();
  for (int t = 0; t <= count + kPadding; ++t) {
    before[t * stride + rows] = points_before[starts[std::min(t, count)]];
  }
}

}  // namespace condep
