#include "core/gaussian/fit/newton.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "core/linalg/cholesky.h"
#include "core/linalg/dense.h"
#include "core/support/failure.h"

namespace condep {
namespace {

using Eigen::MatrixXd;

constexpr double kMostUnknowns = 6000;  // The Hessian and its factor then take 430 MB.
constexpr double kTypicalSteps = 3;
constexpr int kMostSteps = 200;
constexpr double kLeastSweeps = 30;
constexpr double kMostSweeps = 20000;
constexpr double kMostSweepsInNoise = 20;

// Below this Newton decrement a whole step stays positive definite and at least halves the
// decrement, since -log det is self-concordant (Boyd and Vandenberghe, section 9.6).
constexpr double kQuadraticDecrement = 0.2;
// Rounding may stop the method below this decrement: log det W is then right to 1e-8.
constexpr double kRoundingDecrement = 1e-4;

double unknown_count(const UndirectedGraph& graph) {
  return static_cast<double>(std::min(graph.gap_count(), graph.edge_count() + graph.size()));
}

/// The symmetric X, zero off `pairs`, for which M X M equals `target` on `pairs`.
MatrixXd solve_on_pairs(const MatrixXd& m, const std::vector<Pair>& pairs, const MatrixXd& target,
                        Control& control) {
  const int count = static_cast<int>(pairs.size());
  MatrixXd hessian(count, count);
  std::vector<double> values(count);
  for (int j = 0; j < count; ++j) {
    const double* a = &m(0, pairs[j].from);
    const double* b = &m(0, pairs[j].to);
    for (int i = j; i < count; ++i) {
      hessian(i, j) = a[pairs[i].from] * b[pairs[i].to] + a[pairs[i].to] * b[pairs[i].from];
    }
    values[j] = target(pairs[j].from, pairs[j].to);
    control.check();
  }
  // The Hessian squares the condition number, so rounding can make it indefinite.
  Cholesky cholesky;
  for (double ridge = 1e-15; !cholesky.factor(hessian.data(), count, control); ridge *= 10) {
    if (ridge > 1e-6) throw Failure("no_convergence");
    hessian.diagonal() *= 1 + ridge;
  }
  cholesky.solve(values.data());
  MatrixXd solution = MatrixXd::Zero(m.rows(), m.cols());
  for (int j = 0; j < count; ++j) {
    solution(pairs[j].from, pairs[j].to) += values[j];
    solution(pairs[j].to, pairs[j].from) += values[j];
  }
  return solution;
}

/// M X M, for symmetric matrices.
MatrixXd sandwich(const MatrixXd& m, const MatrixXd& x, Control& control) {
  return cross_product(cross_product(x, m, control), m, control);
}

/// The change D in W, zero off the gaps, for which K D K equals `residual` on the gaps.
MatrixXd newton_step(const Estimate& estimate, const MatrixXd& residual, Control& control) {
  const UndirectedGraph& graph = estimate.graph;
  if (graph.gap_count() <= graph.edge_count() + graph.size()) {
    return solve_on_pairs(estimate.precision, graph.complement().edges(), residual, control);
  }
  // With fewer edges than gaps, D = W (residual - X) W, and X on the edges cancels D there.
  std::vector<Pair> fixed = graph.edges();
  for (int node = 0; node < graph.size(); ++node) fixed.push_back({node, node});
  const MatrixXd& w = estimate.cor;
  MatrixXd step = sandwich(
      w, residual - solve_on_pairs(w, fixed, sandwich(w, residual, control), control), control);
  for (const Pair& pair : fixed) step(pair.from, pair.to) = step(pair.to, pair.from) = 0;
  return (step + step.transpose()) / 2;
}

MatrixXd gap_residual(const Estimate& estimate) {
  MatrixXd residual = estimate.precision;
  residual.diagonal().setZero();
  for (const Pair& edge : estimate.graph.edges()) {
    residual(edge.from, edge.to) = residual(edge.to, edge.from) = 0;
  }
  return residual;
}

/// Takes as much of `step` as keeps W positive definite and does not lower its determinant.
bool advance(Estimate& estimate, const MatrixXd& step, double decrement, Control& control) {
  Cholesky cholesky;
  const double slack = decrement < kQuadraticDecrement ? kRoundingDecrement : 0;
  for (int halvings = 0; halvings < 30; ++halvings) {
    MatrixXd next = estimate.cor + std::ldexp(1.0, -halvings) * step;
    if (cholesky.factor(next.data(), estimate.graph.size(), control) &&
        cholesky.log_det() + slack > estimate.log_det) {
      estimate.cor.swap(next);
      estimate.invert(control);
      return true;
    }
  }
  return false;
}

}  // namespace

void newton_fit(Estimate& estimate, double tolerance, Control& control) {
  estimate.invert(control);
  double last = std::numeric_limits<double>::infinity();
  for (int steps = 0; steps < kMostSteps; ++steps) {
    const MatrixXd residual = gap_residual(estimate);
    const MatrixXd step = newton_step(estimate, residual, control);
    const double decrement = std::sqrt(std::abs(step.cwiseProduct(residual).sum()));
    if (!advance(estimate, step, decrement, control)) break;
    const bool stalled = decrement < kRoundingDecrement && decrement > last / 2;
    if (decrement <= tolerance || stalled) return;
    last = decrement;
  }
  throw Failure("no_convergence");
}

double precision_noise(double largest_precision) {
  return 16 * std::numeric_limits<double>::epsilon() * largest_precision * largest_precision;
}

// Sweeping until it has cost as much as Newton's method would at most doubles the better time.
Handover::Handover(const UndirectedGraph& graph, double sweep_work)
    : newton_possible_(unknown_count(graph) <= kMostUnknowns) {
  const double unknowns = unknown_count(graph);
  const double size = graph.size();
  const double step_work = unknowns * unknowns * (unknowns / 6 + 20) + 5 * size * size * size;
  most_sweeps_ =
      newton_possible_ ? kLeastSweeps + kTypicalSteps * step_work / sweep_work : kMostSweeps;
}

Handover::Advice Handover::advise(double sweeps, double residual, double largest_precision) {
  sweeps_ += sweeps;
  if (residual <= precision_noise(largest_precision)) sweeps_in_noise_ += sweeps;
  const bool in_noise = sweeps_in_noise_ > kMostSweepsInNoise;
  if (!in_noise && sweeps_ <= most_sweeps_) return Advice::kContinue;
  if (newton_possible_) return Advice::kUseNewton;
  if (in_noise && residual < kRoundingDecrement) return Advice::kAccept;
  throw Failure("no_convergence");
}

}  // namespace condep
