#pragma once

// A series' own mean holds its later values, so once that mean is taken off, an earlier value is
// correlated with the error (Nickell 1981). The bias does not shrink with the number of series.
// Its expected size follows from the model and is taken out of the normal equations, as in
// Breitung, Kripfganz and Hayakawa (2022):
//
//   -E[sum of w y(t - lag) e(t), both centred] = sum over h >= 0 of c(h + lag) Psi(h) Sigma
//
// Psi(h) is the response to an error h times later, and Sigma the errors' covariance. c(d) sums
// w(s) w(t) over the pairs of rows d times apart, each over the total weight of its series.

#include <cstddef>
#include <vector>

#include "core/data/table.h"
#include "core/linalg/eigen.h"

namespace condep {

/// `from`, `lag` times earlier, predicts `to`.
struct LaggedEdge {
  int from;
  int to;
  int lag;
  double slope;
};

/// c(0), c(1), ... for rows of these weights.
std::vector<double> pair_shares(const Eigen::VectorXd& mass, const Roles& roles);

/// What to add to the products of one outcome with each variable at lag 1, each at lag 2, and so
/// on. `covariances` is that outcome's column of Sigma. An edge of lag 0 must come after all edges
/// into its `from`.
Eigen::VectorXd mean_bias(const std::vector<LaggedEdge>& edges, const Eigen::VectorXd& covariances,
                          const std::vector<double>& shares, int lags);

}  // namespace condep
