#pragma once

#include <cstddef>
#include <vector>

#include "core/information/ranked_column.h"

namespace condep {

/// One number for each row.
using Series = std::vector<double>;

double total(const Series& values);
double inner(const Series& a, const Series& b);
Series scaled(const Series& values, double factor);

/// The row-wise product.
Series times(const Series& a, const Series& b);

/// `values` less their mean, scaled to length 1 whatever their units; zeros if they are constant.
Series standardized(Series values);

/// An inner product of unit vectors as a correlation: within [-1, 1], and 0 if only rounding error.
double as_correlation(double product);

/// Computed values of a standardized size, with those that differ only by rounding error tied.
Series rounded(Series values);

/// Orthonormal vectors, built one at a time by modified Gram-Schmidt.
class Basis {
 public:
  /// Adds the part of `term` outside the span, unless that is only rounding error.
  bool add(Series term) { return add(term, inner(term, term)); }

  /// The same for a term that had the squared length `original` before an earlier projection.
  bool add(Series& term, double original);

  /// Subtracts the projection on the span.
  void remove_from(Series& values) const;

  /// The squared length of the projection on the span.
  double explained(const Series& values) const;

  std::size_t size() const { return vectors_.size(); }
  const Series& operator[](std::size_t index) const { return vectors_[index]; }
  const std::vector<Series>& vectors() const { return vectors_; }

 private:
  std::vector<Series> vectors_;
};

/// A least-squares model: a mean for each stratum, and any number of further terms.
class LinearModel {
 public:
  /// With one mean for all rows.
  explicit LinearModel(std::size_t rows);
  explicit LinearModel(const RankedColumn& strata);

  /// Whether the strata alone account for every function of `column`.
  bool is_constant_in_strata(const RankedColumn& column) const;

  /// False if the model already holds `term`.
  bool add(Series term);

  Series residuals(Series values) const;

  /// Adds the residuals of `column` to `basis`, unless they are only rounding error.
  void add_residuals(Series column, Basis& basis) const;

  /// The same for each of `columns`, from an empty basis.
  Basis residual_basis(std::vector<Series> columns) const;

  /// One less the leverage of each row: the share of its noise left in its residual.
  const Series& retained_noise() const;

  const Basis& terms() const { return terms_; }
  std::size_t rows() const { return rows_; }
  double residual_df() const;

 private:
  void center(Series& values) const;

  std::size_t rows_;
  std::vector<int> stratum_;  // Of each row; empty if there is only one.
  std::vector<int> stratum_sizes_;
  Basis terms_;
  // Brought up to date when asked for, since a linear test never asks.
  mutable Series retained_noise_;
  mutable std::size_t terms_counted_ = 0;
};

}  // namespace condep
