#pragma once

#include <map>
#include <optional>

#include "core/independence/sample.h"
#include "core/regression/linear_model.h"
#include "core/support/control.h"

namespace condep {

/// The regression on the given variables, with a slope for each number and a mean for each level,
/// weighted by the counts and weights. With `of_ranks`, every number stands for its mid-ranks.
class StraightModel {
 public:
  /// Views the variables and the design of `cases`.
  StraightModel(const Cases& cases, bool of_ranks, Control& control);

  /// What the model leaves of a variable, as orthonormal vectors. Past `most` contrasts, the rarer
  /// levels of a category are pooled.
  Basis residuals(const Variable& variable, std::size_t most = SIZE_MAX) const;

  const LinearModel& model() const { return model_; }

 private:
  Series term(const Variable& variable, int level) const;

  bool of_ranks_;
  Series mass_;  // Empty if all rows count alike.
  LinearModel model_;
};

/// The partial correlations of one pair of numbers after another. Pairs in a row that have the same
/// rows and given variables share the work on each variable.
class PartialCorrelations {
 public:
  PartialCorrelations(bool of_ranks, Control& control) : of_ranks_(of_ranks), control_(control) {}

  /// NaN if nothing is left of x or y. The variables with every row must outlive this.
  double operator()(const Cases& cases);

 private:
  const Basis& residuals(const Variable& variable);

  bool of_ranks_;
  Control& control_;
  Variables given_;
  bool has_every_row_ = false;
  std::optional<StraightModel> model_;
  std::map<const Variable*, Basis> residuals_;
};

}  // namespace condep
