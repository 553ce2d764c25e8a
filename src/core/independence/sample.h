#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/data/table.h"
#include "core/independence/panel_bias.h"
#include "core/regression/variable.h"
#include "core/support/control.h"

namespace condep {

/// The columns x, y and then those given.
using Statement = std::vector<int>;

/// What the rows of one test are, once any time order has become given variables. Each pointer is
/// null or covers the rows.
struct Design {
  const double* counts = nullptr;
  const double* weights = nullptr;
  const RankedColumn* clusters = nullptr;
  bool in_time = false;
  /// To be taken off the correlation of the main residuals.
  PanelBias bias;

  /// Whether the variance of a statistic must come from its own spread.
  bool is_complex() const { return weights != nullptr || clusters != nullptr; }
};

/// A table's columns and roles as variables. Views the table, and is safe to share between threads.
class TestRows {
 public:
  explicit TestRows(const Table& table);

  const Variable& operator[](std::size_t column) const { return *columns_[column]; }
  std::size_t size() const { return columns_.size(); }

 private:
  friend class Cases;

  /// Variables with the values that they view.
  struct Derived {
    std::vector<Series> values;
    std::vector<std::unique_ptr<Variable>> variables;
    void add(Series column, ColumnKind kind);
  };
  struct Past {
    Derived lags;
    bool is_constant_in_series = false;
    /// As last year follows from this one.
    bool follows_from_present = false;
  };

  const Past& past(std::size_t column) const;
  /// Those of the statement, then in time order their earlier values and the series, then the
  /// roles.
  Variables variables(const Statement& statement) const;
  PanelBias bias(const Statement& statement, Control& control) const;

  Roles roles_;
  std::vector<std::unique_ptr<Variable>> columns_;
  std::vector<Lazy<Past>> pasts_;
  Derived series_;
  Derived of_roles_;  // Those that apply of the counts, the weights and the clusters.
};

/// The rows that one test uses: those in which all its variables are observed.
class Cases {
 public:
  Cases(const TestRows& sample, const Statement& statement, Control& control);
  /// Independent rows.
  explicit Cases(Variables variables);

  const Variable& x() const { return all_[0]; }
  const Variable& y() const { return all_[1]; }
  Variables given() const;
  const Design& design() const { return design_; }
  /// The rows, or the sum of their counts.
  double size() const { return size_; }
  /// If not, the variables last only as long as this.
  bool has_every_row() const { return all_.has_every_row(); }

 private:
  CompleteCases all_;
  std::size_t role_count_ = 0;
  Design design_;
  double size_;
};

}  // namespace condep
