#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/data/ranked_column.h"
#include "core/regression/basis.h"

namespace condep {

/// What a `LinearModel` leaves of a column. It can follow the model as that grows.
struct Residuals {
  Series values;
  /// The column's squared length.
  double original = 0;
  std::size_t terms_removed = 0;
};

/// How much of each row's noise a model leaves in its residual.
struct RetainedNoise {
  /// One less the leverage.
  Series share;
  /// One over the root of that, which studentizes a residual; 0 for a row fitted exactly.
  Series weight;
};

/// A least-squares model: a mean for each stratum, and any number of further terms. Copies are
/// cheap, and belong to one thread.
class LinearModel {
 public:
  LinearModel(const RankedColumn& strata, Control& control);

  /// Whether the strata alone account for every function of `column`.
  bool is_constant_in_strata(const RankedColumn& column) const;

  /// Passes over the terms that the model already holds.
  void add(Series term);
  void add_each(std::vector<Series> terms, double least_share);

  Residuals residuals(Series column) const;

  /// Takes out the terms that were added since.
  void update(Residuals& residuals) const;

  /// Adds the residuals to `basis`, unless they are only rounding error.
  void add_to(Basis& basis, Residuals residuals) const;

  const RetainedNoise& retained_noise() const;

  const Basis& terms() const { return terms_; }
  std::size_t rows() const { return rows_; }
  double residual_df() const;

 private:
  void center(Series& values) const;

  Control* control_;
  std::size_t rows_;
  std::vector<int> stratum_;  // Of each row; empty if there is only one.
  std::vector<int> stratum_sizes_;
  Basis terms_;
  // Filled when asked for, and shared by the copies that have not grown.
  std::shared_ptr<RetainedNoise> noise_ = std::make_shared<RetainedNoise>();
};

}  // namespace condep
