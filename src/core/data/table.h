#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

namespace condep {

/// A category holds the codes 1, 2, ...; an ordered column holds a few numbered levels.
enum class ColumnKind { kNumber, kOrdered, kCategory };

/// What the rows are. Each pointer is null, or has a value for each row.
struct Roles {
  /// How many times the row occurred: a whole number above 0.
  const double* counts = nullptr;
  /// Sampling weights, above 0. Their scale means nothing.
  const double* weights = nullptr;
  /// Codes from 1, not all of which need occur.
  const int* cluster = nullptr;
  /// Rising. The row k before is k times earlier in the same series if its step is k less.
  const int* steps = nullptr;
  int lags = 0;

  bool has_lag(std::size_t row, int lag) const {
    return row >= static_cast<std::size_t>(lag) && steps[row] - steps[row - lag] == lag;
  }
};

/// A view of observations that someone else owns. NaN is a missing value.
struct Table {
  std::size_t rows = 0;
  std::vector<const double*> columns;
  std::vector<ColumnKind> kinds;
  /// Empty, or for each column null or the whole numbers that it is stored as, negative where
  /// missing. Only in a coded view is such a column's entry in `columns` null.
  std::vector<const int*> codes{};
  /// The doubles that were made from `codes`.
  std::vector<std::shared_ptr<const std::vector<double>>> widened{};
  Roles roles{};
};

/// Writes `rows` of a table's codes as doubles.
inline void widen_codes(const int* codes, std::size_t rows, double* values) {
  for (std::size_t row = 0; row < rows; ++row) {
    values[row] = codes[row] < 0 ? std::numeric_limits<double>::quiet_NaN() : codes[row];
  }
}

/// The row and column of the first infinite value, or nothing.
std::vector<int> first_infinite(const Table& table);

struct MissingCounts {
  std::vector<int> in_row;
  std::vector<int> in_column;
};

MissingCounts count_missing(const Table& table);

}  // namespace condep
