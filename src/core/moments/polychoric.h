#pragma once

#include <cstddef>
#include <vector>

#include "core/data/columns.h"
#include "core/data/table.h"
#include "core/linalg/eigen.h"
#include "core/moments/bivariate_normal.h"
#include "core/support/control.h"

namespace condep {

/// The correlations of normal variables of which some are seen only as ordered levels: polychoric
/// for two such columns (Olsson 1979), polyserial for one (Olsson, Drasgow and Dorans 1982), and
/// Pearson's for none. Thresholds come from each column alone, and each correlation from the rows
/// that have both columns, so the matrix may be indefinite.
class LatentCorrelations {
 public:
  /// The ordered columns of `table` hold 0, 1, 2, ..., with no level unused. `mass`, which is
  /// its case_mass(), must outlive this.
  LatentCorrelations(const Table& table, const std::vector<ColumnSummary>& summaries,
                     const double* mass, Control& control);

  Eigen::MatrixXd cor() const;
  std::size_t rows() const { return rows_; }

  /// The number of rows that have both columns, for i < j.
  double rows_together(std::size_t i, std::size_t j) const { return pair(i, j).rows; }

  /// The share of the variance of column j's normal variable that its observed values explain.
  double reliability(std::size_t j) const { return columns_[j].reliability; }

  /// Writes what each of `count` rows from `first` adds to the error of the correlation of i < j.
  /// Each is times the root of the row's mass, so that their squares sum to its variance.
  void influence(std::size_t i, std::size_t j, std::size_t first, std::size_t count,
                 double* out) const;

  struct Column {
    Levels levels;           ///< of an ordinal column
    std::vector<int> codes;  ///< of an ordinal column; a missing value is one past the last level
    std::vector<double> z;   ///< of a continuous column
    double reliability = 0;
    bool ordinal() const { return z.empty(); }
  };

  struct Pair {
    double cor = 0;
    double rows = 0;
    /// Polychoric: the influence of a row in each cell, missing codes included.
    std::vector<double> cell_influence;
    /// Otherwise: what turns a row's score into its influence.
    double influence_scale = 0;
  };

 private:
  const Pair& pair(std::size_t i, std::size_t j) const { return pairs_[j * (j - 1) / 2 + i]; }

  std::size_t rows_;
  const double* mass_;
  std::vector<Column> columns_;
  std::vector<Pair> pairs_;
};

}  // namespace condep
