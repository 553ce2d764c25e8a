#pragma once

#include <cstddef>
#include <vector>

#include "core/causal/confounding.h"
#include "core/regression/basis.h"

namespace condep {

/// Weighted least squares on terms that have been chosen.
class WeightedModel {
 public:
  /// `weights` are above 0; empty if all are 1.
  WeightedModel(const ConfoundingTerms& terms, const Series& weights, Control& control);

  /// Passes over a term that the model already holds.
  void add(Series term);
  Series residuals(Series values) const;
  /// Each row's share in its own fitted value.
  Series leverages() const;
  /// For each code of `cluster`, the weighted sum of squares that the model explains of the values
  /// that are `values` in that cluster and 0 elsewhere.
  Series explained_by_cluster(const Series& values, const int* cluster) const;
  double parameters() const { return static_cast<double>(stratum_weights_.size() + basis_.size()); }
  const std::vector<int>& strata() const { return strata_; }

 private:
  /// Centres the values in each stratum and multiplies them by the roots of the weights.
  void prepare(Series& values) const;

  std::vector<int> strata_;
  Series roots_;
  Series stratum_weights_;
  Basis basis_;
};

}  // namespace condep
