#pragma once

#include <vector>

#include "core/gaussian/fit/estimate.h"
#include "core/gaussian/fit/node_regression.h"
#include "core/gaussian/search/score.h"
#include "core/linalg/eigen.h"

namespace condep {

/// Looks at every pair of variables at once. Refitting just one end of a pair gives a W that equals
/// the sample on the new graph's edges, and so a lower bound on its log det W. That bound has a
/// closed form, and rules out nearly every move.
class MoveScreen {
 public:
  MoveScreen(const Sample& sample, const Score& score, Control& control);

  /// Every move that the bound leaves open, in no useful order, except for additions whose
  /// statistic is under `least_share` of their price.
  std::vector<Candidate> candidates(const Estimate& estimate, double least_share);

 private:
  void regress_on_neighbours(const Estimate& estimate, int node, NodeRegression& regression);
  void find_additions(const Estimate& estimate, int from, double least_share,
                      std::vector<Candidate>& found) const;
  void find_drops(const Estimate& estimate, int from, std::vector<Candidate>& found) const;

  const Sample& sample_;
  const Score& score_;
  Control& control_;
  Eigen::MatrixXd unexplained_;  // [a, b]: the variance of a given the neighbours of b
  Eigen::VectorXd diagonal_;     // of K
  std::vector<std::vector<double>> drop_costs_;
};

}  // namespace condep
