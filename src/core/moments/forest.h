#pragma once

#include <vector>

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

/// The most likely forest (Chow and Liu 1968) among the pairs whose correlation, in the rows that
/// have both, stands out from noise. `scores` are z-scores with NaN for missing values.
Forest strongest_forest(const Eigen::MatrixXd& scores, const double* mass, Control& control);

}  // namespace condep
