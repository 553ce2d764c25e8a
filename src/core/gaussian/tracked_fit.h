#pragma once

#include <limits>
#include <vector>

#include "core/gaussian/estimate.h"
#include "core/gaussian/node_regression.h"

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
  double squared_residual(int node) const;
  double refit_worst_nodes(double worst, double tolerance, double ceiling);
  void refit(int node);
  double regress_on_neighbours(int node);
  double regress_through_gaps(int node);
  void invert();

  Estimate estimate_;
  UndirectedGraph gaps_;
  double accuracy_ = std::numeric_limits<double>::infinity();
  int updates_ = 0;  // since K was last computed afresh

  Control& control_;
  NodeRegression regression_;
  Cholesky cholesky_;
  std::vector<double> residuals_;
  std::vector<int> queue_;
  std::vector<int> block_;
  std::vector<double> solution_;
  std::vector<const double*> columns_;
  Eigen::VectorXd old_column_;
  Eigen::VectorXd new_column_;
};

}  // namespace condep
