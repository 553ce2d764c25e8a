#pragma once

#include <cstddef>

#include "core/independence/smooth/components.h"
#include "core/regression/basis.h"
#include "core/regression/confounder_model.h"
#include "core/regression/features.h"
#include "core/regression/variable.h"

namespace condep {

/// A variable's features, freed of the confounders: one side of a conditional test.
///
/// A continuous variable is first replaced by its residuals, whose features depend far less on the
/// confounders than its own. That would not be so for a category or a number with many ties.
class AdjustedFeatures {
 public:
  /// So many contrasts of a category are adjusted with full care.
  static constexpr std::size_t kMainContrasts = 11;

  /// Views `variable`, which is not constant.
  AdjustedFeatures(const Variable& variable, const ConfounderModel& start);

  bool is_of_residuals() const { return of_residuals_; }
  /// 0 if the confounders explain the variable.
  std::size_t size() const;
  double df() const { return confounders_.model().residual_df(); }
  const RetainedNoise& retained_noise() const { return confounders_.model().retained_noise(); }

  /// Adjusted feature 0 or 1.
  const Series& main(std::size_t index) const { return kept_[index]; }

  /// The leading feature `index`; none if the confounders explain it.
  SeriesList partner(std::size_t index) const;

  /// The features that `part` ranges over: orthonormal, and fewer where the confounders explain
  /// some.
  SeriesList range(const Component& part) const;

  /// For residuals: nearly the correlation with the adjusted `partner` of every feature that a
  /// component like `part` could range over, at the cost of one.
  Series rough_correlations(const Component& part, const Series& partner) const;

 private:
  void take_residuals(Residuals residuals, const Variable& variable);
  const Features& source(const Component& part) const;

  ConfounderModel confounders_;
  const Features& own_;
  bool of_residuals_;
  Features of_residual_ranks_;
  Basis kept_;  // The first adjusted features of residuals, or all of any other variable.
};

}  // namespace condep
