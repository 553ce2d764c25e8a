#pragma once

#include <vector>

#include "core/gaussian/estimate.h"
#include "core/gaussian/node_regression.h"

namespace condep {

/// A fit that refits every node in turn from its neighbours and never inverts W, so that a sweep
/// costs about p operations for each edge. This suits sparse graphs, and singular samples.
class SweepFit {
 public:
  SweepFit(const Sample& sample, UndirectedGraph graph, Control& control);

  /// The multiply-adds of refitting every node of `graph` once.
  static double sweep_work(const UndirectedGraph& graph);

  /// Fits from nothing. A chordal graph takes one pass.
  Estimate run(double tolerance) &&;

  /// Fits from a positive-definite `start`, which need not equal the sample on the edges.
  Estimate run(Eigen::MatrixXd start, double tolerance) &&;

 private:
  bool join(int node, const std::vector<int>& neighbours);
  void match_sample();
  bool match_from_near_sample();
  bool matches_sample(int node) const;
  double sweep();
  double store(int node, const std::vector<int>& neighbours, const double* on_edges);
  Estimate converge(double tolerance);
  Estimate from_regressions();

  const Sample& sample_;
  Control& control_;
  Estimate estimate_;
  NodeRegression regression_;
  std::vector<double> diagonal_;  // of K, from each node's last regression
  std::vector<double> target_;
};

}  // namespace condep
