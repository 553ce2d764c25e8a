#pragma once

#include <cstddef>
#include <vector>

#include "core/causal/exposure_fit.h"

namespace condep {

/// An average over the rows, with the lever that gives it.
struct Average {
  Influenced estimate;
  Series lever;
};

/// Averages of a fit's effects over the rows. Where the effect of a level may vary, they get the
/// inverse-probability correction of Robins, Rotnitzky and Zhao (1994). Where it does not, least
/// squares is that correction with the most precise weights.
class AverageEffects {
 public:
  /// Views `fit`.
  AverageEffects(const ExposureFit& fit, Control& control);

  /// The share of the cases in which the contrast's level or the first is all but absent. For a
  /// number, the share of its variance that the covariates account for.
  double without_overlap(std::size_t contrast) const;

  Average effect(std::size_t contrast) const;
  /// The mean that `response` would have with every row at the first level.
  Average baseline(const ExposureFit::Response& response, bool corrected) const;

  /// Pearl's (2001) natural direct effect, by the estimating equation of Tchetgen Tchetgen and
  /// Shpitser (2012). This fit has the mediators among its covariates, and `total` has the rest.
  Average direct_effect(std::size_t contrast, const AverageEffects& total) const;

 private:
  /// Each row's weight in the mean of the rows at `level` that stands for all rows.
  Series inverse_chances(std::size_t level) const;
  Series correction(std::size_t contrast) const;
  /// Adds the chance in which rows were sampled, from each row's own `values`.
  Average averaged(Series lever, const ExposureFit::Response& response, Series values) const;

  const ExposureFit& fit_;
  const EffectSample& sample_;
  /// For each level.
  std::vector<Series> is_level_;
  std::vector<Series> chances_;
  std::vector<std::vector<bool>> is_scarce_;
};

}  // namespace condep
