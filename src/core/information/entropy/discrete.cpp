#include "core/information/entropy/discrete.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace condep {
namespace {

// Counts this much less likely than the likeliest add nothing to a mean.
constexpr double kNegligibleChance = 1e-13;

// Above this mean count, a second-order expansion is off by less than 1e-4 in a sum that is then
// divided by the number of points.
constexpr double kLargeCount = 1000;

// With more cells than this, ranking the rows is quicker than filling a table.
constexpr double kMostCellsPerRow = 2;

// How many cells in use a count stands for. There are about as many that chance left empty as there
// are with a single point (Good 1953).
double cells_in_use(double count) { return count == 0 ? 0 : count == 1 ? 2 : 1; }

struct CellMeans {
  double term;      // Of N log(N / mean N).
  double occupied;  // Of cells_in_use(N).
};

// Under independence with both margins fixed, a cell's count N is hypergeometric.
CellMeans means_by_chance(double row, double column, double total) {
  const double mean = row * column / total;
  if (mean > kLargeCount) return {(1 - row / total) * (1 - column / total) / 2, 1};

  const double rest = total - row - column;
  double mass = 0;
  CellMeans sums{0, 0};
  const auto add = [&](double count, double weight) {
    mass += weight;
    if (count == 0) return;
    sums.term += weight * count * std::log(count / mean);
    sums.occupied += weight * cells_in_use(count);
  };
  // P(count + 1) / P(count) is rise / fall; each is 0 at its end of the range.
  const auto rise = [&](double count) { return (row - count) * (column - count); };
  const auto fall = [&](double count) { return (count + 1) * (rest + count + 1); };
  const double mode = std::floor((row + 1) * (column + 1) / (total + 2));
  add(mode, 1);
  for (double count = mode, weight = 1; weight > kNegligibleChance; ++count) {
    weight *= rise(count) / fall(count);
    add(count + 1, weight);
  }
  for (double count = mode, weight = 1; count > 0 && weight > kNegligibleChance; --count) {
    weight *= fall(count - 1) / rise(count - 1);
    add(count - 1, weight);
  }
  return {sums.term / mass, sums.occupied / mass};
}

// A margin of n points has at most sqrt(2 n) different totals, however many rows it has.
void merge_equal_totals(std::vector<std::pair<double, double>>& margin) {
  std::sort(margin.begin(), margin.end());
  std::size_t kept = 0;
  for (const auto& entry : margin) {
    if (kept > 0 && margin[kept - 1].first == entry.first) {
      margin[kept - 1].second += entry.second;
    } else if (entry.first > 0) {
      margin[kept++] = entry;
    }
  }
  margin.resize(kept);
}

}  // namespace

void ContingencySum::reset(bool less_chance) {
  less_chance_ = less_chance;
  points_ = sum_ = occupied_ = chance_sum_ = chance_occupied_ = 0;
}

void ContingencySum::add_cell(double count) {
  sum_ += times_log(count);
  occupied_ += cells_in_use(count);
}

void ContingencySum::close_table() {
  double total = 0;
  for (const auto& row : rows_) {
    total += row.first;
    sum_ -= times_log(row.first);
  }
  for (const auto& column : columns_) sum_ -= times_log(column.first);
  sum_ += times_log(total);
  points_ += total;
  if (less_chance_) add_chance(total);
  rows_.clear();
  columns_.clear();
}

void ContingencySum::add_chance(double total) {
  merge_equal_totals(rows_);
  merge_equal_totals(columns_);
  for (const auto& [row, rows] : rows_) {
    for (const auto& [column, columns] : columns_) {
      const CellMeans means = means_by_chance(row, column, total);
      chance_sum_ += rows * columns * means.term;
      chance_occupied_ += rows * columns * means.occupied;
    }
  }
}

// The bias of the plug-in sum comes from the cells that are in use (Miller 1955). A strong relation
// leaves cells empty that chance would fill, so only the share that is in use is taken away.
double ContingencySum::information() const {
  const double chance =
      less_chance_ ? chance_sum_ * std::min(occupied_ / chance_occupied_, 1.0) : 0;
  return (sum_ - chance) / points_;
}

double DiscreteInformation::estimate(const RankedColumns& columns, bool less_chance,
                                     const double* counts) {
  const RankedColumn& x = *columns.front();
  const RankedColumn& y = *columns.back();
  const bool stratified = columns.size() > 2;
  if (!stratified) one_stratum_.starts = {0, x.rows()};
  const RankedColumn& strata =
      stratified ? strata_.of(columns.begin() + 1, columns.end() - 1) : one_stratum_;
  const RankedColumn& table_rows = stratified ? combine(strata, x, rows_) : x;
  const RankedColumn& table_columns = stratified ? combine(strata, y, columns_) : y;
  sum_.reset(less_chance);
  if (counts != nullptr) return estimate_counted(strata, table_rows, table_columns, counts);
  const std::size_t levels = y.groups();
  cells_.assign(3 * levels + 1, 0);
  int* tally = cells_.data();
  int* sizes = tally + levels;
  const int* order = table_rows.order.data();

  // Rows and columns are sorted by stratum first.
  for (int stratum = 0, row = 0, column = 0; stratum < strata.groups(); ++stratum) {
    const int end = strata.starts[stratum + 1];
    for (; table_rows.starts[row] < end; ++row) {
      sum_.add_row(table_rows.group_size(row));
      const int cells =
          count_groups(order + table_rows.starts[row], order + table_rows.starts[row + 1], y, tally,
                       sizes + levels, sizes);
      for (int cell = 0; cell < cells; ++cell) sum_.add_cell(sizes[cell]);
    }
    while (table_columns.starts[column] < end) sum_.add_column(table_columns.group_size(column++));
    sum_.close_table();
  }
  return sum_.information();
}

double DiscreteInformation::estimate_counted(const RankedColumn& strata,
                                             const RankedColumn& table_rows,
                                             const RankedColumn& table_columns,
                                             const double* counts) {
  RankedColumn room;
  const RankedColumn& cells = combine(table_rows, table_columns, room);
  // Passes on the count of each group from `next` to the end of the stratum.
  const auto add_groups = [&](const RankedColumn& column, int& next, int end,
                              void (ContingencySum::*add)(double)) {
    for (; column.starts[next] < end; ++next) {
      double total = 0;
      for (int i = column.starts[next]; i < column.starts[next + 1]; ++i)
        total += counts[column.order[i]];
      (sum_.*add)(total);
    }
  };
  for (int stratum = 0, row = 0, column = 0, cell = 0; stratum < strata.groups(); ++stratum) {
    const int end = strata.starts[stratum + 1];
    add_groups(table_rows, row, end, &ContingencySum::add_row);
    add_groups(table_columns, column, end, &ContingencySum::add_column);
    add_groups(cells, cell, end, &ContingencySum::add_cell);
    sum_.close_table();
  }
  return sum_.information();
}

std::optional<CrossTable> cross_table(const int* x, const int* y, std::size_t rows) {
  int most_x = 0;
  int most_y = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    most_x = std::max(most_x, x[i]);
    most_y = std::max(most_y, y[i]);
  }
  const std::size_t height = most_x + std::size_t{1};
  const std::size_t width = most_y + std::size_t{1};
  if (static_cast<double>(height) * width > kMostCellsPerRow * rows) return std::nullopt;
  std::vector<int> counts(height * width);
  for (std::size_t i = 0; i < rows; ++i) {
    if ((x[i] | y[i]) >= 0) ++counts[x[i] + height * y[i]];
  }

  CrossTable table{{height, width}, {0, 0}, 0, {counts.begin(), counts.end()}};
  std::vector<int> row_totals(height);
  for (const int* column = counts.data(); column < counts.data() + counts.size();
       column += height) {
    std::transform(column, column + height, row_totals.begin(), row_totals.begin(), std::plus<>());
    const int total = std::accumulate(column, column + height, 0);
    table.used[1] += total > 0;
    table.total += total;
  }
  table.used[0] = static_cast<int>(height - std::count(row_totals.begin(), row_totals.end(), 0));
  return table;
}

double table_information(const double* counts, std::size_t rows, std::size_t columns,
                         bool less_chance) {
  ContingencySum sum;
  sum.reset(less_chance);
  std::vector<double> row_totals(rows);
  for (std::size_t j = 0; j < columns; ++j, counts += rows) {
    double total = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      if (counts[i] == 0) continue;
      sum.add_cell(counts[i]);
      total += counts[i];
      row_totals[i] += counts[i];
    }
    sum.add_column(total);
  }
  for (const double total : row_totals) sum.add_row(total);
  sum.close_table();
  return sum.information();
}

}  // namespace condep
