#include "core/gaussian/search/edge_ranking.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/moments/sample_size.h"

namespace condep {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kTie = 1e-9;

// The error in a partial correlation, over the accuracy of the fit. Not proved: it is four times
// the largest ratio seen along whole prunings of well and badly conditioned data.
constexpr double kErrorPerAccuracy = 2;

}  // namespace

// The gradient is the residual, so the error is of second order in it.
double log_det_error(int size, double tolerance) {
  return kErrorPerAccuracy * size * tolerance * tolerance;
}

EdgeRanking::EdgeRanking(const Moments& moments, double max_pcor, TrackedFit& fit,
                         TrackedFit& trial, Control& control)
    : moments_(moments),
      max_pcor_(max_pcor),
      fit_(fit),
      trial_(trial),
      control_(control),
      scales_(moments.cor.rows()),
      drop_costs_(moments.cor.rows()) {}

// Returns how close any edge comes to `max_pcor`.
double EdgeRanking::score_partial_cors(const std::vector<Pair>& edges) {
  const Eigen::MatrixXd& precision = fit_.estimate().precision;
  for (Eigen::Index node = 0; node < precision.rows(); ++node) {
    scales_[node] = 1 / std::sqrt(precision(node, node));
  }
  scores_.resize(edges.size());
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const auto [from, to] = edges[k];
    scores_[k] = std::abs(precision(to, from)) * scales_[from] * scales_[to];
  }
  double closest = kInfinity;
  if (max_pcor_ >= 1) return closest;
  for (double& score : scores_) {
    closest = std::min(closest, std::abs(score - max_pcor_));
    if (score > max_pcor_ + kTie) score = kInfinity;
  }
  return closest;
}

EdgeRanking::Choice EdgeRanking::lowest_score() const {
  double lowest = kInfinity;
  double second = kInfinity;
  for (const double score : scores_) {
    if (score >= second) continue;
    second = std::max(lowest, score);
    lowest = std::min(lowest, score);
  }
  if (lowest == kInfinity) return {std::nullopt, kInfinity};
  const auto first = std::find_if(scores_.begin(), scores_.end(),
                                  [&](double score) { return score <= lowest + kTie; });
  return {first - scores_.begin(), second - lowest};
}

std::optional<std::size_t> EdgeRanking::by_partial_cor(const std::vector<Pair>& edges) {
  while (true) {
    const double to_limit = score_partial_cors(edges);
    const Choice choice = lowest_score();
    const double needed = (std::min(choice.margin / 2, to_limit) - kTie) / kErrorPerAccuracy;
    if (fit_.accuracy() <= std::max(needed, kExactTolerance)) return choice.position;
    // The margin is itself uncertain, so go a little further, and not all the way at once.
    fit_.refine(std::max({0.7 * needed, fit_.accuracy() / 10, kExactTolerance}));
  }
}

std::optional<std::size_t> EdgeRanking::by_deviance(const std::vector<Pair>& edges,
                                                    double tolerance) {
  if (score_partial_cors(edges) > kErrorPerAccuracy * fit_.accuracy() + kTie) {
    score_deviances(edges, tolerance);
    const Choice choice = lowest_score();
    const double error = moments_.n * log_det_error(fit_.estimate().graph.size(), tolerance);
    if (choice.margin > 2 * error + kTie) return choice.position;
  }
  fit_.refine(kExactTolerance);
  score_partial_cors(edges);
  score_deviances(edges, kExactTolerance);
  return lowest_score().position;
}

// Turns the scores from partial correlations into rises in deviance, for the edges that could be
// the lowest. Three ever tighter lower bounds spare the others a refit: freeing the one entry of W
// gains -log(1 - pcor^2), refitting one end gains node_bound(), and a trial only ever rises.
void EdgeRanking::score_deviances(const std::vector<Pair>& edges, double tolerance) {
  std::vector<std::pair<double, std::size_t>> bounds;
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const double pcor = std::exchange(scores_[k], kInfinity);
    if (pcor < kInfinity) bounds.emplace_back(pair_size(moments_, edges[k]) * pcor * pcor, k);
  }
  for (std::vector<double>& costs : drop_costs_) costs.clear();

  const Estimate& before = fit_.estimate();
  const double slack = 4 * moments_.n * log_det_error(before.graph.size(), tolerance) + 2 * kTie;
  double ceiling = kInfinity;
  std::make_heap(bounds.begin(), bounds.end(), std::greater<>());
  for (; !bounds.empty() && bounds.front().first <= ceiling; bounds.pop_back()) {
    std::pop_heap(bounds.begin(), bounds.end(), std::greater<>());
    const std::size_t position = bounds.back().second;
    const Pair edge = edges[position];
    const double n = pair_size(moments_, edge);
    if (ceiling < kInfinity && (n * node_bound(edge.from, edge.to) > ceiling ||
                                n * node_bound(edge.to, edge.from) > ceiling)) {
      continue;
    }
    trial_.copy(fit_);
    trial_.drop_edge(edge);
    trial_.refine(tolerance, before.log_det + ceiling / n);
    scores_[position] = n * (trial_.estimate().log_det - before.log_det);
    ceiling = std::min(ceiling, scores_[position] + slack);
  }
}

double EdgeRanking::node_bound(int node, int other) {
  const Estimate& estimate = fit_.estimate();
  const std::vector<int>& neighbours = estimate.graph.neighbours(node);
  if (drop_costs_[node].empty()) {
    regression_.solve(estimate.cor, neighbours, &estimate.cor(0, node));
    drop_costs_[node] = regression_.drop_costs(control_);
  }
  const auto found = std::lower_bound(neighbours.begin(), neighbours.end(), other);
  return drop_costs_[node][found - neighbours.begin()];
}

}  // namespace condep
