#pragma once

#include <cstddef>
#include <vector>

#include "core/gaussian/fit/estimate.h"
#include "core/gaussian/search/move.h"
#include "core/linalg/cholesky.h"
#include "core/linalg/deferred_updates.h"
#include "core/linalg/eigen.h"

namespace condep {

/// Tries a move by refitting only the few nodes that it disturbs. Each refit raises log det W
/// towards its final value, so a trial can prove that a move fails, but only suggest that it works.
///
/// The estimate is left alone: the new columns of W, and the rank-2 changes to K, are kept here. A
/// refit thus costs of the order of p, where the fitters' cost p^2.
class MoveTrial {
 public:
  enum class Outlook {
    kRefuted,    ///< log det W has reached the allowance
    kPromising,  ///< it has nearly stopped rising, well short of that
    kUnsettled
  };

  explicit MoveTrial(const Sample& sample);

  /// Later trials start from `estimate`, which must stay as it is until the next call.
  void start_from(const Estimate& estimate);

  /// `allowance` is as in Score.
  Outlook run(Move move, double allowance);

  /// How many nodes all trials have looked at, as a measure of their cost.
  std::size_t visits() const { return visits_; }

 private:
  void reset(Move move);
  double visit(int node);
  bool refit(int node);
  double cor(int a, int b) const;
  void store_fitted_column(int node);
  void spread_urgency(int node);

  const Sample& sample_;
  const Estimate* estimate_ = nullptr;
  Move move_{};
  double change_ = 0;  // in log det W
  std::size_t visits_ = 0;

  // The columns of W that have changed: that of refitted_[k] is column k, and slot_ is the inverse.
  Eigen::MatrixXd new_cor_;
  std::vector<int> refitted_;
  std::vector<int> slot_;
  DeferredUpdates updates_;  // to K

  Eigen::ArrayXd variance_;  // 1 / K[a, a] before the move
  Eigen::ArrayXd urgency_;   // about how much refitting each node would gain

  // Of the node being visited.
  std::vector<int> neighbours_;
  Eigen::VectorXd column_;
  Eigen::VectorXd new_column_;
  std::vector<double> block_;
  std::vector<int> positions_;
  std::vector<double> weights_;
  std::vector<const double*> sources_;
  Cholesky cholesky_;
};

}  // namespace condep
