#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "core/gaussian/fit/estimate.h"
#include "core/gaussian/fit/node_regression.h"
#include "core/linalg/deferred_updates.h"

namespace condep {

/// A fit that keeps K the exact inverse of W, by a rank-2 update for each refitted node. K shows
/// which nodes are furthest from the estimate, so only those are refitted, and a node with few gaps
/// is cheap however many edges it has. This suits dense graphs and edges that go one at a time.
class TrackedFit {
 public:
  /// `start` is positive definite and equals the sample on the edges of `graph`.
  TrackedFit(UndirectedGraph graph, Eigen::MatrixXd start, Control& control);

  /// The multiply-adds of refitting every node of `graph` once.
  static double sweep_work(const UndirectedGraph& graph);

  /// Continues from where `other` is, without allocating.
  void copy(const TrackedFit& other);
  void swap(TrackedFit& other) noexcept;

  /// The fit is stale until refine().
  void drop_edge(Pair edge);

  /// Refits nodes until no node's entries of K on its gaps have a norm above `tolerance`, or until
  /// log det W passes `ceiling`.
  void refine(double tolerance, double ceiling = std::numeric_limits<double>::infinity());

  /// The tolerance that the fit is known to meet.
  double accuracy() const { return accuracy_; }

  /// Its precision is not quite zero on the gaps.
  const Estimate& estimate() const { return estimate_; }

  /// Refines to `tolerance` and gives up the estimate.
  Estimate finish(double tolerance = kExactTolerance) &&;

 private:
  struct GapFactor {
    std::vector<int> gaps;
    Cholesky cholesky;  // of K on those gaps, as it once was
  };
  using GapBits = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic>;

  void mark_gap(int node, int other);
  double squared_on_gaps(int node, const double* column) const;
  double refit_worst_nodes(double worst, double tolerance, double ceiling);
  void refit(int node);
  bool keeps_factor(int node) const;
  double regress_on_neighbours(int node);
  double regress_through_gaps(int node);
  double find_step(int node, Cholesky& factor);
  void invert();

  Estimate estimate_;
  UndirectedGraph gaps_;
  GapBits gap_bits_;  // the same, as a bit for each lane of each pack of a column
  double accuracy_ = std::numeric_limits<double>::infinity();
  int updates_ = 0;    // since K was last computed afresh
  bool fine_ = false;  // the tolerance being worked towards

  Control& control_;
  NodeRegression regression_;
  DeferredUpdates deferred_;                         // to K; none between calls
  std::shared_ptr<std::vector<GapFactor>> factors_;  // copies of a fit share them
  GapFactor spare_factor_;
  std::vector<double> residuals_;
  std::vector<int> queue_;
  std::vector<double> solution_;
  Eigen::VectorXd old_column_;
  Eigen::VectorXd new_column_;
  Eigen::VectorXd step_;
};

}  // namespace condep
