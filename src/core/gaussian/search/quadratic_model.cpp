#include "core/gaussian/search/quadratic_model.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/gaussian/fit/newton.h"
#include "core/linalg/dense.h"
#include "core/linalg/kernels.h"
#include "core/support/simd.h"

namespace condep {

QuadraticModel::QuadraticModel(const Sample& sample, const Estimate& estimate,
                               const std::vector<Move>& open, int most_flips, Control& control)
    : swept_(open.size(), open.size()),
      first_slopes_(open.size()),
      updates_(open.size(), most_flips) {
  std::vector<Pair> free;  // the entries of K that are fitted, the open ones first
  std::vector<Pair> gaps;
  UndirectedGraph fixed = estimate.graph;
  for (std::size_t k = 0; k < open.size(); ++k) {
    const auto [from, to] = open[k].edge;
    (open[k].adds ? gaps : free).push_back({from, to});
    if (!open[k].adds) fixed.remove_edge(from, to);
    first_slopes_(k) =
        open[k].adds ? estimate.cor(from, to) - sample.cor(from, to) : estimate.precision(from, to);
  }
  const auto drops = static_cast<Eigen::Index>(free.size());
  const auto adds = static_cast<Eigen::Index>(gaps.size());
  for (const Pair& edge : fixed.edges()) free.push_back(edge);
  for (int node = 0; node < fixed.size(); ++node) free.push_back({node, node});

  const auto information = [&](const std::vector<Pair>& rows, const std::vector<Pair>& columns) {
    return pair_information(estimate.cor, rows, columns, control);
  };
  const auto inverse = invert(information(free, free), control);
  if (!inverse) return;
  swept_.topLeftCorner(drops, drops) = -inverse->matrix.topLeftCorner(drops, drops);
  if (adds > 0) {
    const Eigen::MatrixXd between = information(free, gaps);
    const Eigen::MatrixXd weights = cross_product(inverse->matrix, between, control);
    swept_.topRightCorner(drops, adds) = weights.topRows(drops);
    swept_.bottomLeftCorner(adds, drops) = weights.topRows(drops).transpose();
    swept_.bottomRightCorner(adds, adds) =
        information(gaps, gaps) - symmetric_product(between, weights, control);
  }
  reset();
}

void QuadraticModel::reset() {
  slopes_ = first_slopes_;
  pivots_ = swept_.diagonal();
  columns_.clear();
  used_pivots_.clear();
}

Eigen::Index QuadraticModel::best(const Eigen::ArrayXd& prices) const {
  return vectorized([&](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    std::pair<double, double> best{std::numeric_limits<double>::infinity(), 0};
    Pack lowest = Pack{} + best.first;
    Pack lowest_at = {};
    Pack at = {0, 1, 2, 3};
    Eigen::Index k = 0;
    for (; k + kLanes <= prices.size(); k += kLanes, at += Pack{} + kLanes) {
      const Pack slope = *pack_at<Pack>(&slopes_[k]);
      const Pack value = *pack_at<Pack>(&prices[k]) - slope * slope / *pack_at<Pack>(&pivots_[k]);
      choose(lowest_at, value, lowest, at, lowest_at);
      choose(lowest, value, lowest, value, lowest);
    }
    for (int lane = 0; lane < kLanes; ++lane)
      best = std::min(best, {double{lowest[lane]}, double{lowest_at[lane]}});
    for (; k < prices.size(); ++k) {
      if (prices[k] + change(k) < best.first) best = {prices[k] + change(k), k};
    }
    return static_cast<Eigen::Index>(best.second);
  });
}

void QuadraticModel::flip(Eigen::Index position) {
  const double pivot = pivots_[position];
  weights_.resize(columns_.size());
  for (std::size_t k = 0; k < columns_.size(); ++k) {
    weights_[k] = -columns_[k][position] / used_pivots_[k];
  }
  auto update = updates_.col(static_cast<Eigen::Index>(columns_.size()));
  update = swept_.col(position);
  add_combination(update.data(), weights_.data(), columns_.data(), columns_.size(), update.size());
  update[position] = pivot - std::copysign(1.0, pivot);

  add_scaled(slopes_.data(), -slopes_[position] / pivot, update.data(), update.size());
  pivots_ -= update.array().square() * (1 / pivot);
  pivots_[position] = -1 / pivot;
  columns_.push_back(update.data());
  used_pivots_.push_back(pivot);
}

}  // namespace condep
