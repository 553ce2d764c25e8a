#pragma once

#include <cstddef>
#include <vector>

#include "core/data/table.h"
#include "core/linalg/eigen.h"
#include "core/support/control.h"

namespace condep {

/// The observed values of one column.
struct ColumnSummary {
  double count = 0;
  double mean = 0;
  double sd = 0;  ///< with divisor count - 1; 0 for a column that is constant up to rounding
  double skewness = 0;
  double kurtosis = 0;  ///< in excess of the normal distribution's
  double farthest = 0;  ///< the value that lies farthest from the mean
  bool two_valued = false;
  bool complete = false;  ///< whether every row has a value

  /// Whether the skewness is strong, and more than chance gives one of `among` Gaussian columns.
  bool is_skewed(std::size_t among) const;
  /// The same for the skewness or the kurtosis.
  bool is_long_tailed(std::size_t among) const;
};

/// How many cases each row stands for: its count times its weight, scaled to sum to the counts.
/// Empty if the rows have neither. Every `mass` is the data of this, and null if that is empty.
std::vector<double> case_mass(const Table& table);

/// Multiplies each row by the root of its mass, so that cross products are sums over the cases.
Eigen::MatrixXd times_root_mass(Eigen::MatrixXd rows, const double* mass);

ColumnSummary summarize_column(const double* values, std::size_t rows, const double* mass);

bool all_complete(const std::vector<ColumnSummary>& columns);

/// Throws the Failure "empty_column" or "constant_column", with every such column.
std::vector<ColumnSummary> summarize_columns(const Table& table, Control& control,
                                             const double* mass = nullptr);

/// Fills `scores` with the z-scores of the rows from `first` on. NaN stays.
void standardize(const Table& table, const std::vector<ColumnSummary>& columns, std::size_t first,
                 Eigen::Ref<Eigen::MatrixXd> scores, Control& control);

/// Pearson's correlations of a table with no missing value, without a copy of it.
Eigen::MatrixXd pearson(const Table& table, const std::vector<ColumnSummary>& columns,
                        Control& control, const double* mass = nullptr);

}  // namespace condep
