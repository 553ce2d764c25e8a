#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "core/independence/basis.h"
#include "core/independence/features.h"
#include "core/independence/predictors.h"
#include "core/information/ranked_column.h"
#include "core/support/table.h"

namespace condep {

/// A value that is made on first use, by one thread.
template <class Value>
class Lazy {
 public:
  template <class Make>
  const Value& get(const Make& make) const {
    if (!ready_.load(std::memory_order_acquire)) {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (!value_) value_ = std::make_unique<Value>(make());
      ready_.store(true, std::memory_order_release);
    }
    return *value_;
  }

 private:
  mutable std::atomic<bool> ready_{false};
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Value> value_;
};

/// A column and what the tests derive from it. Each part is computed at most once, so a column
/// that enters many tests is sorted once. Safe to share between threads.
class Variable {
 public:
  /// Views `values`, which must outlive it.
  Variable(const double* values, std::size_t rows, ColumnKind kind);
  explicit Variable(Series values);
  /// Row i of `whole` as row destination[i] of `rows`, as in `move_rows()`. Views both.
  Variable(const Variable& whole, const std::vector<int>& destination, std::size_t rows);
  /// The rows `thinned` of `whole`, which has lost none of its groups.
  Variable(const Variable& whole, const RankedColumn& thinned);

  std::size_t rows() const { return rows_; }
  const double* values() const { return values_; }
  ColumnKind kind() const { return kind_; }
  bool is_complete() const { return complete_; }
  const RankedColumn& ranked() const;

  // The rest needs a complete variable.

  /// Unordered with three levels or more. Two levels are as good as a number.
  bool is_category() const { return kind_ == ColumnKind::kCategory && ranked().groups() > 2; }
  /// A category or two-valued.
  bool is_discrete() const { return kind_ == ColumnKind::kCategory || ranked().groups() <= 2; }
  bool is_constant() const { return ranked().groups() < 2; }
  const Series& standard_values() const;
  const Series& standard_ranks() const;
  /// What stands for it in a linear model: its values, or an indicator of each level but the first.
  std::size_t linear_terms() const { return is_category() ? ranked().groups() - 1 : 1; }
  Series linear_term(std::size_t index) const;
  const Features& features() const;
  /// Not of a constant.
  const Predictors& predictors() const;

 private:
  Series own_values_;
  const double* values_;
  std::size_t rows_;
  ColumnKind kind_ = ColumnKind::kNumber;
  bool complete_ = true;
  const Variable* whole_ = nullptr;
  const std::vector<int>* destination_ = nullptr;

  Lazy<RankedColumn> ranked_;
  Lazy<Series> standard_values_;
  Lazy<Series> standard_ranks_;
  Lazy<Features> features_;
  Lazy<Predictors> predictors_;
};

using Variables = std::vector<const Variable*>;

/// A variable for each column of `table`.
std::vector<std::unique_ptr<Variable>> variables_of(const Table& table);

/// Variables cut down to the rows in which all of them are observed.
class CompleteCases {
 public:
  explicit CompleteCases(Variables variables);
  CompleteCases(const CompleteCases&) = delete;
  CompleteCases& operator=(const CompleteCases&) = delete;

  /// Counts rows that are copies of others once, as `CopyFilter` tells them, unless they are few.
  void drop_copies();

  const Variable& operator[](std::size_t index) const { return *variables_[index]; }
  Variables from(std::size_t first) const;
  std::size_t rows() const { return variables_.front()->rows(); }

 private:
  Variables variables_;
  std::vector<int> destination_;
  std::vector<std::unique_ptr<Variable>> subsets_;
};

}  // namespace condep
