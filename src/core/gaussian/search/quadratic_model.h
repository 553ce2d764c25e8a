#pragma once

#include <cstddef>
#include <vector>

#include "core/gaussian/fit/estimate.h"
#include "core/gaussian/search/move.h"
#include "core/linalg/eigen.h"

namespace condep {

/// log det W of the graphs near a fitted one, from the second-order expansion of the likelihood.
/// Choosing edges is then choosing the regressors of a linear model (Lawless and Singhal 1978), and
/// a move is one sweep of its information matrix, with no refit.
class QuadraticModel {
 public:
  /// Only the `open` moves can be made, and they list the drops first.
  QuadraticModel(const Sample& sample, const Estimate& estimate, const std::vector<Move>& open,
                 int most_flips, Control& control);

  /// False if rounding left the information singular, as nearly collinear columns can.
  bool exists() const { return pivots_.size() > 0; }

  /// Goes back to the fitted graph.
  void reset();

  /// Makes the open move at `position`. At most `most_flips` may follow a reset(), each once.
  void flip(Eigen::Index position);

  /// What the open move would add to log det W: negative for an addition.
  double change(Eigen::Index position) const {
    return -slopes_[position] * slopes_[position] / pivots_[position];
  }

  /// The first open move with the lowest change plus price.
  Eigen::Index best(const Eigen::ArrayXd& prices) const;

 private:
  // The information with the graph's edges swept (Goodnight 1979). An edge has a negative pivot and
  // its coefficient as the slope; a gap has a positive pivot and its gradient.
  Eigen::MatrixXd swept_;
  Eigen::ArrayXd first_slopes_;
  Eigen::ArrayXd slopes_;
  Eigen::ArrayXd pivots_;
  // Each flip subtracts u u' / pivot from `swept_`, which is left as it is.
  Eigen::MatrixXd updates_;
  std::vector<const double*> columns_;
  std::vector<double> used_pivots_;
  std::vector<double> weights_;
};

}  // namespace condep
