#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/independence/evidence.h"

namespace condep {

/// Cumulants, so those of independent tables add up.
struct NullMoments {
  double mean = 0;
  double variance = 0;
  double third = 0;
};

/// The moments of the likelihood-ratio statistic G over all tables with given margins, under
/// independence. They are far from those of a chi-square when cells are sparse. The mean is exact;
/// the others are exact for the smallest tables and approximate for the rest.
///
/// Small strata have few different margins between them, so it keeps what it has worked out.
class GMoments {
 public:
  /// Each margin has two or more positive totals, sorted.
  NullMoments operator()(const Counts& row_totals, const Counts& column_totals);

  /// What a cell with the hypergeometric count o adds to G: f = 2 (o log(o / e) - o + e).
  struct Cell {
    double mean;
    /// Of the regression of f on o.
    double slope;
    double residual_variance;
  };

  /// Rows (or columns) with one total behave alike, and there are at most sqrt(2 n) totals.
  struct Margin {
    double total;
    double copies;
  };

 private:
  NullMoments by_cell(double n);
  Cell sparse_cell(double row, double column, double n, double count_variance);

  std::vector<Margin> rows_;
  std::vector<Margin> columns_;
  std::vector<double> column_slopes_;
  std::unordered_map<std::uint64_t, NullMoments> tiny_tables_;
  std::unordered_map<int, Cell> small_cells_;
};

}  // namespace condep
