#pragma once

#include <memory>
#include <vector>

#include "core/independence/basis.h"
#include "core/independence/variable.h"
#include "core/support/control.h"

namespace condep {

/// A regression on confounders that grows, by forward selection, only as flexible as its targets
/// need: powers, waves, jumps, products, and the same of a target's fitted values. Straight
/// relations therefore cost few degrees of freedom, and curved ones are still removed.
class ConfounderModel {
 public:
  /// Starts with a mean for each stratum of the discrete confounders, and a slope for the others.
  /// None of `given` is constant.
  ConfounderModel(const Variables& given, Control& control);

  /// Adds terms until none explains more of the standardized `target` than chance would.
  void grow(const Series& target);

  /// As `grow()`, also allowing for a curved link between a sum of effects and the target.
  void grow_with_link(const Series& target);

  const LinearModel& model() const { return model_; }

 private:
  struct Confounder {
    const Variable* variable;
    /// The first curve that is not in the model.
    std::size_t next_curve = 1;
  };
  struct Move;

  void admit(const Variable& variable);
  bool admit_fitted_values(const Series& target, bool only_if_bent);
  void offer_terms(const Series& residuals, Move& best) const;
  void offer_curves(const Series& residuals, Move& best) const;
  void offer_jumps(const Series& residuals, Move& best) const;
  void offer_products(const Series& residuals, Move& best) const;
  void take(Move move);
  bool has_room() const;

  Control* control_;
  LinearModel model_;
  double least_df_ = 0;
  bool several_confounders_ = false;
  std::size_t factors_per_number_ = 0;
  std::vector<Confounder> confounders_;
  /// Terms that may be multiplied, and the products made of them so far.
  std::vector<const Series*> factors_;
  std::vector<std::shared_ptr<const Series>> products_;
  std::vector<std::shared_ptr<const Variable>> fitted_values_;
};

}  // namespace condep
