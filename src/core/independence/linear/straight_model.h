#pragma once

#include "core/independence/sample.h"
#include "core/regression/linear_model.h"
#include "core/support/control.h"

namespace condep {

/// The category with the most levels, or null. It is taken out as strata, at no cost for each
/// level.
const Variable* largest_category(const Variables& given);

/// The regression on the given variables, with a slope for each number and a mean for each level,
/// weighted by the counts and weights. With `of_ranks`, every number stands for its mid-ranks.
class StraightModel {
 public:
  /// Views the variables and the design of `cases`.
  StraightModel(const Cases& cases, bool of_ranks, Control& control);

  /// What the model leaves of a variable, as orthonormal vectors. Past `most` contrasts, the rarer
  /// levels of a category are pooled.
  Basis residuals(const Variable& variable, std::size_t most = SIZE_MAX) const;

  /// The partial correlation of two numbers, or NaN.
  double correlation(const Variable& x, const Variable& y) const;

  const LinearModel& model() const { return model_; }

 private:
  Series term(const Variable& variable, int level) const;

  bool of_ranks_;
  Series mass_;  // Empty if all rows count alike.
  LinearModel model_;
};

}  // namespace condep
