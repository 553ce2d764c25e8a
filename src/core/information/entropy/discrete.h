#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "core/data/ranked_column.h"

namespace condep {

/// count log count, which is 0 for an empty cell.
inline double times_log(double count) { return count > 0 ? count * std::log(count) : 0; }

/// The plug-in estimate of mutual information, summed over one contingency table for each stratum.
class ContingencySum {
 public:
  /// `less_chance` takes away what the sum owes to chance, and needs whole counts.
  void reset(bool less_chance);

  /// Describe a table by its cells and margins, in any order, and then close it. Zeros may be left
  /// out.
  void add_cell(double count);
  void add_row(double count) { rows_.emplace_back(count, 1); }
  void add_column(double count) { columns_.emplace_back(count, 1); }
  void close_table();

  /// In nats; negative if the tables show less dependence than chance does.
  double information() const;

 private:
  /// Each total, and how many rows or columns have it.
  using Margin = std::vector<std::pair<double, double>>;

  void add_chance(double total);

  bool less_chance_ = false;
  Margin rows_;
  Margin columns_;
  double points_ = 0;
  double sum_ = 0;
  double occupied_ = 0;
  double chance_sum_ = 0;
  double chance_occupied_ = 0;
};

/// Mutual information of columns whose every value is a category.
class DiscreteInformation {
 public:
  /// `columns` are complete: x, then any that are given, then y.
  /// `counts` may be null.
  double estimate(const RankedColumns& columns, bool less_chance, const double* counts = nullptr);

 private:
  double estimate_counted(const RankedColumn& strata, const RankedColumn& table_rows,
                          const RankedColumn& table_columns, const double* counts);

  Combination strata_;
  RankedColumn one_stratum_;
  RankedColumn rows_;
  RankedColumn columns_;
  std::vector<int> cells_;  // Room for count_groups().
  ContingencySum sum_;
};

/// The counts of the pairs of two columns of codes, stored column by column.
struct CrossTable {
  std::size_t sides[2];
  int used[2];  ///< How many codes occur on each side.
  int total;
  std::vector<double> cells;
};

/// Rows with a negative code are left out. Nothing if the cells would far outnumber the rows.
std::optional<CrossTable> cross_table(const int* x, const int* y, std::size_t rows);

/// Mutual information of a table of counts or probabilities, stored column by column.
double table_information(const double* counts, std::size_t rows, std::size_t columns,
                         bool less_chance);

}  // namespace condep
