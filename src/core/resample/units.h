#pragma once

#include <cstddef>
#include <vector>

#include "core/data/table.h"
#include "core/moments/moments.h"
#include "core/support/random.h"

namespace condep {

/// What a resample is made of: the clusters of a table, or else its cases. The rows must be in no
/// time order, and the table's counts must outlive this.
class DrawnUnits {
 public:
  explicit DrawnUnits(const Table& table);

  /// As many units as the table has. Each copy of a cluster is a cluster of its own.
  RowChoice with_replacement(RandomStream& random) const;
  /// So many distinct units; of counted rows, so many cases on average.
  RowChoice subset(double wanted, RandomStream& random) const;

 private:
  std::size_t size() const { return clusters_.empty() ? rows_ : clusters_.size(); }
  void add_unit(std::size_t unit, RowChoice& chosen) const;

  std::vector<std::vector<int>> clusters_;
  std::size_t rows_;
  const double* counts_;
  double cases_;
};

/// A copy of some rows of a table, with their roles. A category may lack some of its levels.
class ChosenRows {
 public:
  ChosenRows(const Table& whole, const RowChoice& chosen);
  ChosenRows(const ChosenRows&) = delete;
  ChosenRows& operator=(const ChosenRows&) = delete;

  const Table& table() const { return table_; }

 private:
  std::vector<std::vector<double>> numbers_;
  std::vector<std::vector<int>> codes_;
  Table table_;
};

}  // namespace condep
