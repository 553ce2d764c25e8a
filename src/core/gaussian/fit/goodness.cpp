#include "core/gaussian/fit/goodness.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "core/gaussian/canonical_order.h"
#include "core/graph/chordal.h"
#include "core/linalg/kernels.h"
#include "core/support/distributions.h"

namespace condep {

// A determinant is a product of residual variances, each a chi-square variable: the sample's on all
// earlier nodes, and a chordal fit's on the earlier neighbours. In other graphs each edge counts as
// a regressor after the neighbours that its two ends share (Eriksen 1996).
double bartlett_factor(const UndirectedGraph& graph, const Eigen::MatrixXd& cor, double n,
                       Control& control) {
  if (graph.gap_count() == 0 || n <= graph.size()) return std::numeric_limits<double>::quiet_NaN();
  const CardinalityOrder order =
      maximum_cardinality_order(CanonicalOrder(cor, control).apply(graph));
  // The mean of n log(variance) given so many regressors, up to a constant.
  std::vector<double> mean_log(graph.size());
  for (int k = 0; k < graph.size(); ++k) mean_log[k] = n * digamma((n - 1 - k) / 2);
  std::vector<int> joined_to(graph.size(), -1);
  double mean_deviance = 0;
  for (int position = 0; position < graph.size(); ++position) {
    const int node = order.nodes[position];
    const std::vector<int>& earlier = order.earlier_neighbours[node];
    mean_deviance += mean_log[order.perfect ? earlier.size() : 0] - mean_log[position];
    if (order.perfect) continue;
    for (const int other : earlier) joined_to[other] = node;
    for (const int other : earlier) {
      const std::vector<int>& before = order.earlier_neighbours[other];
      const auto shared =
          std::count_if(before.begin(), before.end(), [&](int k) { return joined_to[k] == node; });
      mean_deviance += mean_log[shared + 1] - mean_log[shared];
    }
  }
  return static_cast<double>(graph.gap_count()) / mean_deviance;
}

// With M = S K the index is 1 - tr (M - I)^2 / tr M^2, and tr M is p at the estimate.
double goodness_of_fit(const double* sample, const double* precision, int size, Control& control) {
  const std::size_t p = size;
  std::vector<double> product(p * p);
  std::vector<double> weights;
  std::vector<const double*> columns;
  double trace = 0;
  for (std::size_t j = 0; j < p; ++j) {
    weights.clear();
    columns.clear();
    for (std::size_t k = 0; k < p; ++k) {
      if (precision[k + j * p] == 0) continue;
      weights.push_back(precision[k + j * p]);
      columns.push_back(sample + k * p);
    }
    add_combination(&product[j * p], weights.data(), columns.data(), columns.size(), p);
    for (std::size_t i = 0; i <= j; ++i) {
      trace += (i == j ? 1 : 2) * product[i + j * p] * product[j + i * p];
    }
    control.check();
  }
  return size / trace;
}

}  // namespace condep
