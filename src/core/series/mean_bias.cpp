#include "core/series/mean_bias.h"

#include <algorithm>

#include "core/data/lags.h"

namespace condep {
namespace {

// Rows further apart matter only in series so long that the bias is small.
constexpr int kFarthestPair = 100;
// A response is followed until it has shrunk or, in an explosive model, grown by these factors.
constexpr double kFadedResponse = 1e-8;
constexpr double kExplodedResponse = 10;

}  // namespace

std::vector<double> pair_shares(const Eigen::VectorXd& mass, const Roles& roles) {
  std::vector<double> shares;
  const std::vector<std::size_t> starts = series_starts(mass.size(), roles);
  for (std::size_t series = 0; series + 1 < starts.size(); ++series) {
    const auto first = static_cast<Eigen::Index>(starts[series]);
    const auto end = static_cast<Eigen::Index>(starts[series + 1]);
    const double total = mass.segment(first, end - first).sum();
    for (Eigen::Index s = first; total > 0 && s < end; ++s) {
      for (Eigen::Index t = s; t < end && roles.steps[t] - roles.steps[s] <= kFarthestPair; ++t) {
        const std::size_t apart = roles.steps[t] - roles.steps[s];
        if (apart >= shares.size()) shares.resize(apart + 1);
        shares[apart] += mass[s] * mass[t] / total;
      }
    }
  }
  return shares;
}

Eigen::VectorXd mean_bias(const std::vector<LaggedEdge>& edges, const Eigen::VectorXd& covariances,
                          const std::vector<double>& shares, int lags) {
  const Eigen::Index size = covariances.size();
  const int span = static_cast<int>(shares.size());
  const double start = covariances.cwiseAbs().maxCoeff();
  Eigen::VectorXd bias = Eigen::VectorXd::Zero(size * lags);
  Eigen::MatrixXd responses = Eigen::MatrixXd::Zero(size, span);
  responses.col(0) = covariances;
  for (int h = 0, faded = 0; h + 1 < span && faded < lags; ++h) {
    for (const LaggedEdge& edge : edges) {
      if (edge.lag <= h) responses(edge.to, h) += edge.slope * responses(edge.from, h - edge.lag);
    }
    const double largest = responses.col(h).cwiseAbs().maxCoeff();
    if (largest > kExplodedResponse * start) break;
    faded = largest < kFadedResponse * start ? faded + 1 : 0;
    for (int lag = 1; lag <= lags && h + lag < span; ++lag) {
      bias.segment((lag - 1) * size, size) += shares[h + lag] * responses.col(h);
    }
  }
  return bias;
}

}  // namespace condep
