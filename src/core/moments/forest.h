#pragma once

#include <functional>
#include <vector>

#include "core/graph/undirected.h"
#include "core/linalg/eigen.h"
#include "core/support/control.h"

namespace condep {

/// A Gaussian model with unit variances whose graph has no cycle.
struct Forest {
  struct Link {
    int node;
    int parent;  ///< -1 for a root
    double cor;
  };
  /// One for each variable, parents before their children.
  std::vector<Link> links;

  Eigen::MatrixXd correlation() const;
  Eigen::MatrixXd precision() const;
};

/// The heaviest forest of the links that weigh more than `least`, by Prim's method. `weigh` gives
/// the weights of all of a node's links. Each node is the `to` of one pair, whose `from` is its
/// parent, which came earlier, or -1.
std::vector<Pair> spanning_forest(int size, double least,
                                  const std::function<Eigen::ArrayXd(int node)>& weigh,
                                  Control& control);

/// The most likely forest (Chow and Liu 1968) among the pairs whose correlation, in the rows that
/// have both, stands out from noise. `scores` are z-scores with NaN for missing values.
Forest strongest_forest(const Eigen::MatrixXd& scores, const double* mass, Control& control);

}  // namespace condep
