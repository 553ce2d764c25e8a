#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/causal/estimate.h"
#include "core/data/role_variance.h"
#include "core/data/table.h"
#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// The rows in which `column` has `value`; all rows if it is negative.
struct Subgroup {
  int column = -1;
  double value = 0;
};

/// Some rows of some columns, with their roles. The other columns are null.
class RowsOf {
 public:
  /// `rows` may repeat. If it is empty, this views `whole`.
  RowsOf(const Table& whole, const NodeSet& columns, const std::vector<int>& rows);
  RowsOf(const RowsOf&) = delete;
  RowsOf& operator=(const RowsOf&) = delete;

  Table table;

 private:
  std::vector<int> cluster_;
  std::vector<int> steps_;
};

/// The rows that one estimate can use: those that have all its columns.
class EffectSample {
 public:
  /// `whole` has a column for each node, which is null if there are no data. With rows in time
  /// order, the earlier values of `nodes` and `lagged` become columns too.
  /// Throws Failure("no_rows") if fewer than three cases are complete.
  EffectSample(const Table& whole, NodeSet nodes, const NodeSet& lagged, Subgroup within,
               Control& control);

  const Table& table() const { return rows_->table; }
  std::size_t rows() const { return table().rows; }
  const RoleVariance& roles() const { return *roles_; }
  /// Each row's count times its weight; empty if all are 1.
  const Series& mass() const { return mass_; }
  /// Whether the cases are independent and equally weighted.
  bool is_simple() const;

  /// Those of `nodes` that vary, and what the order in time calls for: earlier values and series.
  NodeSet covariates(const NodeSet& nodes) const;
  bool varies(int column) const;
  /// The values that occur, ascending; nothing if there are more than `most`.
  std::vector<double> levels(int column, std::size_t most) const;
  Series indicator(int column, double level) const;
  /// A number as it is, and a category as an indicator of each level but the first.
  std::vector<Series> linear_terms(int column) const;

  /// Weighted by mass.
  double sum(const Series& a, const Series& b) const;
  double mean(const Series& values) const;
  /// Less its mean, which keeps the digits of a column far from 0.
  Series centred(int column) const;

  EffectSize size_of(const Influenced& estimate) const;

 private:
  std::optional<RowsOf> rows_;
  std::optional<RoleVariance> roles_;
  Series mass_;
  NodeSet past_;
};

}  // namespace condep
