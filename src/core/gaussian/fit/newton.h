#pragma once

#include <vector>

#include "core/gaussian/fit/estimate.h"

namespace condep {

/// Finishes a fit by Newton's method, whose pace does not depend on the conditioning. It stops at
/// `tolerance` or at the limit of rounding, and leaves `precision` the exact inverse of `cor`.
/// Throws Failure("no_convergence") if rounding stops it far from the estimate.
void newton_fit(Estimate& estimate, double tolerance, Control& control);

/// M[a, c] M[b, d] + M[a, d] M[b, c] for each two pairs. With W for M, it is the information that
/// one row has on those entries of K.
Eigen::MatrixXd pair_information(const Eigen::MatrixXd& m, const std::vector<Pair>& rows,
                                 const std::vector<Pair>& columns, Control& control);

/// Watches node-by-node refitting, which is much the cheaper on most data but can take millions of
/// sweeps where columns are nearly collinear, and says when to hand over to Newton's method.
class Handover {
 public:
  enum class Advice { kContinue, kUseNewton, kAccept };

  /// `sweep_work` is the multiply-adds of refitting every node once.
  Handover(const UndirectedGraph& graph, double sweep_work);

  /// After `sweeps` more sweeps, which may be a fraction, left `residual` on a matrix whose largest
  /// precision is `largest_precision`. Throws Failure("no_convergence") when neither method will
  /// do.
  Advice advise(double sweeps, double residual, double largest_precision);

 private:
  double most_sweeps_;
  bool newton_possible_;
  double sweeps_ = 0;
  double sweeps_in_noise_ = 0;
};

/// The size of the rounding error in an entry of K.
double precision_noise(double largest_precision);

}  // namespace condep
