#include "core/gaussian/sweep_fit.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/gaussian/newton.h"
#include "core/graph/chordal.h"
#include "core/support/failure.h"

namespace condep {
namespace {

// Correlations decay along long paths, and arithmetic on subnormal numbers is slow.
constexpr double kNegligible = 1e-60;

// Far above rounding error, and far below any misfit that matters.
constexpr double kShareOfStart = 1e-7;

// Each pass towards the sample leaves room for the next by sweeping this often.
constexpr int kCentringSweeps = 3;
constexpr int kMostPasses = 500;

}  // namespace

SweepFit::SweepFit(const Sample& sample, UndirectedGraph graph, Control& control)
    : sample_(sample),
      control_(control),
      estimate_{std::move(graph), {}, {}, 0},
      diagonal_(estimate_.graph.size(), 1.0),
      target_(estimate_.graph.size()) {}

double SweepFit::sweep_work(const UndirectedGraph& graph) {
  double work = 1;
  for (int node = 0; node < graph.size(); ++node) {
    const double degree = graph.degree(node);
    work += degree * degree * (degree / 6 + 10) + (degree + 25) * graph.size();
  }
  return work;
}

// Joining each node to its earlier neighbours in a perfect order is the closed form for a chordal
// graph, and for others a closer start than the sample.
Estimate SweepFit::run(double tolerance) && {
  const int size = estimate_.graph.size();
  const CardinalityOrder order = maximum_cardinality_order(estimate_.graph);
  estimate_.cor.setIdentity(size, size);
  bool matched = true;
  for (const int node : order.nodes) {
    matched = join(node, order.earlier_neighbours[node]) && matched;
    if (!matched && !sample_.singular()) break;
  }
  if (matched && order.perfect) return from_regressions();
  if (!matched) match_sample();
  return converge(tolerance);
}

Estimate SweepFit::run(Eigen::MatrixXd start, double tolerance) && {
  estimate_.cor = std::move(start);
  bool matched = true;
  for (int node = 0; node < estimate_.graph.size(); ++node) {
    if (!matches_sample(node)) matched = join(node, estimate_.graph.neighbours(node)) && matched;
  }
  if (!matched) match_sample();
  return converge(tolerance);
}

bool SweepFit::matches_sample(int node) const {
  const std::vector<int>& neighbours = estimate_.graph.neighbours(node);
  return std::all_of(neighbours.begin(), neighbours.end(), [&](int other) {
    return estimate_.cor(other, node) == sample_.cor(other, node);
  });
}

// Gives the node the sample's correlations with `neighbours` if W then stays positive definite.
// Otherwise it moves them part of the way, keeps half of its variance, and returns false.
bool SweepFit::join(int node, const std::vector<int>& neighbours) {
  control_.check();
  const Eigen::MatrixXd& cor = estimate_.cor;
  const double* wanted = &sample_.cor(0, node);
  regression_.solve(cor, neighbours, wanted);
  if (regression_.variance() > kSingularVariance) {
    store(node, neighbours, wanted);
    return true;
  }
  regression_.solve(cor, neighbours, &cor(0, node));
  const double least_variance = regression_.variance() / 2;
  if (!(least_variance > kSingularVariance)) throw Failure("no_estimate", {node});
  for (const int other : neighbours) target_[other] = wanted[other];
  do {
    for (const int other : neighbours) target_[other] = (target_[other] + cor(other, node)) / 2;
    regression_.solve(cor, neighbours, target_.data());
  } while (regression_.variance() < least_variance);
  store(node, neighbours, target_.data());
  return false;
}

// A little of W makes a singular sample positive definite, and from there any node with fewer
// neighbours than the sample's rank can join. Nearly collinear columns need this: their passes from
// W make no headway. Leaves W as it was if that fails.
bool SweepFit::match_from_near_sample() {
  Eigen::MatrixXd before = sample_.cor + kShareOfStart * (estimate_.cor - sample_.cor);
  estimate_.cor.swap(before);
  std::vector<int> nodes(estimate_.graph.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::stable_sort(nodes.begin(), nodes.end(), [&](int a, int b) {
    return estimate_.graph.degree(a) < estimate_.graph.degree(b);
  });
  try {
    const auto joins = [&](int node) { return join(node, estimate_.graph.neighbours(node)); };
    if (std::all_of(nodes.begin(), nodes.end(), joins)) return true;
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the passes have the last word.
  }
  estimate_.cor.swap(before);
  return false;
}

// Makes W equal to the sample on every edge. A singular sample may allow no such W; then the
// variances shrink with each pass until join() gives up.
void SweepFit::match_sample() {
  if (!sample_.singular()) {
    estimate_.cor = sample_.cor;
    return;
  }
  if (match_from_near_sample()) return;
  int unmatched = 0;
  for (int pass = 0; pass < kMostPasses && unmatched >= 0; ++pass) {
    for (int k = 0; k < kCentringSweeps; ++k) sweep();
    unmatched = -1;
    for (int node = 0; node < estimate_.graph.size(); ++node) {
      if (!matches_sample(node) && !join(node, estimate_.graph.neighbours(node))) unmatched = node;
    }
  }
  if (unmatched >= 0) throw Failure("no_estimate", {unmatched});
}

// Writes the last regression into W. The node's column of W K - I was the change times its
// precision, so the result is the largest entry that K had on one of its gaps, or a little more.
double SweepFit::store(int node, const std::vector<int>& neighbours, const double* on_edges) {
  Eigen::MatrixXd& cor = estimate_.cor;
  std::vector<double>& fitted = regression_.fitted(cor, neighbours);
  for (const int other : neighbours) fitted[other] = on_edges[other];
  fitted[node] = 1;
  diagonal_[node] = 1 / regression_.variance();

  const Eigen::Index size = cor.rows();
  double* column = &cor(0, node);
  double* row = &cor(node, 0);
  double worst = 0;
  for (Eigen::Index other = 0; other < size; ++other) {
    const double value = std::abs(fitted[other]) < kNegligible ? 0 : fitted[other];
    worst = std::max(worst, std::abs(value - column[other]) * diagonal_[other]);
    column[other] = row[other * size] = value;
  }
  return worst * diagonal_[node];
}

double SweepFit::sweep() {
  double worst = 0;
  for (int node = 0; node < estimate_.graph.size(); ++node) {
    control_.check();
    const std::vector<int>& neighbours = estimate_.graph.neighbours(node);
    const double* column = &estimate_.cor(0, node);
    regression_.solve(estimate_.cor, neighbours, column);
    if (!(regression_.variance() > 0)) throw Failure("no_estimate", {node});
    worst = std::max(worst, store(node, neighbours, column));
  }
  return worst;
}

Estimate SweepFit::converge(double tolerance) {
  Handover handover(estimate_.graph, sweep_work(estimate_.graph));
  for (double worst = sweep(); worst > tolerance; worst = sweep()) {
    const Handover::Advice advice =
        handover.advise(1, worst, *std::max_element(diagonal_.begin(), diagonal_.end()));
    if (advice == Handover::Advice::kAccept) break;
    if (advice == Handover::Advice::kUseNewton) {
      newton_fit(estimate_, tolerance, control_);
      estimate_.clear_gaps();
      return std::move(estimate_);
    }
  }
  return from_regressions();
}

// At the estimate, a node's column of K is (1, -coefficients) / variance.
Estimate SweepFit::from_regressions() {
  const int size = estimate_.graph.size();
  Eigen::MatrixXd& precision = estimate_.precision;
  precision.setZero(size, size);
  for (int node = 0; node < size; ++node) {
    control_.check();
    const std::vector<int>& neighbours = estimate_.graph.neighbours(node);
    regression_.solve(estimate_.cor, neighbours, &estimate_.cor(0, node));
    if (!(regression_.variance() > 0)) throw Failure("no_estimate", {node});
    precision(node, node) = 1 / regression_.variance();
    for (std::size_t k = 0; k < neighbours.size(); ++k) {
      const double half = -regression_.coefficients()[k] * precision(node, node) / 2;
      precision(neighbours[k], node) += half;
      precision(node, neighbours[k]) += half;
    }
  }
  Cholesky cholesky;
  if (!cholesky.factor(estimate_.cor.data(), size, control_)) {
    throw Failure("no_estimate", {cholesky.failed_at()});
  }
  estimate_.log_det = cholesky.log_det();
  return std::move(estimate_);
}

}  // namespace condep
