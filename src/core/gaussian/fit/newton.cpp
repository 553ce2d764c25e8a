#include "core/gaussian/fit/newton.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "core/linalg/cholesky.h"
#include "core/linalg/dense.h"
#include "core/linalg/kernels.h"
#include "core/support/failure.h"

namespace condep {
namespace {

using Eigen::MatrixXd;

constexpr double kMostUnknowns = 6000;  // The Hessian and its factor then take 430 MB.
constexpr double kTypicalSteps = 3;
constexpr int kMostSteps = 200;
constexpr int kMostNoisySteps = 5;
constexpr double kLeastSweeps = 30;
constexpr double kMostSweeps = 20000;
constexpr double kMostSweepsInNoise = 20;

// Below this Newton decrement a whole step stays positive definite and at least halves the
// decrement, since -log det is self-concordant (Boyd and Vandenberghe, section 9.6).
constexpr double kQuadraticDecrement = 0.2;
// Rounding may stop the method below this decrement: log det W is then right to 1e-8.
constexpr double kRoundingDecrement = 1e-4;
// Where stable steps are needed, storing W already costs that much. log det W is right to 1e-4.
constexpr double kStableRoundingDecrement = 1e-2;
constexpr double kMostStableWork = 2e9;  // multiply-adds of one step: about a second

double unknown_count(const UndirectedGraph& graph) {
  return static_cast<double>(std::min(graph.gap_count(), graph.edge_count() + graph.size()));
}

/// The symmetric X, zero off `pairs`, for which M X M equals `target` on `pairs`.
MatrixXd solve_on_pairs(const MatrixXd& m, const std::vector<Pair>& pairs, const MatrixXd& target,
                        Control& control) {
  MatrixXd hessian = pair_information(m, pairs, pairs, control);
  const int count = static_cast<int>(pairs.size());
  std::vector<double> values(count);
  for (int j = 0; j < count; ++j) values[j] = target(pairs[j].from, pairs[j].to);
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

/// The entries in which W equals the sample.
std::vector<Pair> fixed_pairs(const UndirectedGraph& graph) {
  std::vector<Pair> fixed = graph.edges();
  for (int node = 0; node < graph.size(); ++node) fixed.push_back({node, node});
  return fixed;
}

MatrixXd zero_on(const std::vector<Pair>& pairs, MatrixXd step) {
  for (const Pair& pair : pairs) step(pair.from, pair.to) = step(pair.to, pair.from) = 0;
  return (step + step.transpose()) / 2;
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
  const std::vector<Pair> fixed = fixed_pairs(graph);
  const MatrixXd& w = estimate.cor;
  const MatrixXd x = solve_on_pairs(w, fixed, sandwich(w, residual, control), control);
  return zero_on(fixed, sandwich(w, residual - x, control));
}

MatrixXd gap_residual(const Estimate& estimate) {
  MatrixXd residual = estimate.precision;
  residual.diagonal().setZero();
  for (const Pair& edge : estimate.graph.edges()) {
    residual(edge.from, edge.to) = residual(edge.to, edge.from) = 0;
  }
  return residual;
}

struct Step {
  MatrixXd change;
  double decrement;
};

Step quick_step(const Estimate& estimate, Control& control) {
  const MatrixXd residual = gap_residual(estimate);
  MatrixXd change = newton_step(estimate, residual, control);
  const double decrement = std::sqrt(std::abs(change.cwiseProduct(residual).sum()));
  return {std::move(change), decrement};
}

/// The same step by least squares, which does not square the condition number. With W = U'U it is
/// U' E U, where E is the identity less its projection on the matrices u[a] u[b]' + u[b] u[a]' of
/// the fixed pairs. Modified Gram-Schmidt gives that residual stably (Bjorck 1967).
Step stable_step(const Estimate& estimate, Control& control) {
  const int size = estimate.graph.size();
  const std::vector<Pair> fixed = fixed_pairs(estimate.graph);
  const Eigen::Index length = size * (size + Eigen::Index{1}) / 2;
  const auto count = static_cast<Eigen::Index>(fixed.size());
  Cholesky cholesky;
  if (!cholesky.factor(estimate.cor.data(), size, control)) throw Failure("no_convergence");
  MatrixXd upper = MatrixXd::Zero(size, size);
  // A symmetric matrix is packed as its upper triangle, scaled to keep its norm.
  const auto each_cell = [&](const auto& visit) {
    Eigen::Index k = 0;
    for (int j = 0; j < size; ++j) {
      for (int i = 0; i <= j; ++i) visit(k++, i, j, i == j ? 1 : std::sqrt(2.0));
    }
  };
  each_cell([&](auto, int i, int j, double) { upper(i, j) = cholesky.lower(j, i); });
  MatrixXd basis(length, count + 1);
  for (Eigen::Index column = 0; column <= count; ++column) {
    control.check();
    double* vector = &basis(0, column);
    each_cell([&](auto k, int i, int j, double scale) {
      if (column == count) {
        vector[k] = i == j ? 1 : 0;
      } else {
        const auto [a, b] = fixed[column];
        vector[k] = scale * (upper(i, a) * upper(j, b) + upper(i, b) * upper(j, a));
      }
    });
    for (Eigen::Index k = 0; k < column; ++k) {
      add_scaled(vector, -dot(&basis(0, k), vector, length), &basis(0, k), length);
    }
    if (column < count) basis.col(column).normalize();
  }
  MatrixXd residual(size, size);
  each_cell([&](auto k, int i, int j, double scale) {
    residual(i, j) = residual(j, i) = basis(k, count) / scale;
  });
  const MatrixXd change = cross_product(cross_product(residual, upper, control), upper, control);
  return {zero_on(fixed, change), basis.col(count).norm()};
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

// Quick steps serve until one cannot be taken, or until they dawdle on a Hessian that is all noise.
void newton_fit(Estimate& estimate, double tolerance, Control& control) {
  estimate.invert(control);
  const double size = estimate.graph.size();
  const double fixed = size + static_cast<double>(estimate.graph.edge_count());
  const bool affordable = std::pow(size * fixed, 2) / 2 <= kMostStableWork;
  bool stable = false;
  double last = std::numeric_limits<double>::infinity();
  for (int steps = 0; steps < kMostSteps; ++steps) {
    const auto [change, decrement] = (stable ? stable_step : quick_step)(estimate, control);
    const bool advanced = advance(estimate, change, decrement, control);
    const double noise = stable ? kStableRoundingDecrement : kRoundingDecrement;
    if (advanced && decrement <= tolerance) return;
    if (decrement < noise && (advanced ? decrement > last / 2 : stable)) return;
    last = decrement;
    const bool dawdles =
        steps >= kMostNoisySteps && precision_noise(estimate.precision.maxCoeff()) > 1;
    if (!stable && affordable && (!advanced || dawdles)) {
      stable = true;
      last = std::numeric_limits<double>::infinity();
    } else if (!advanced) {
      break;
    }
  }
  throw Failure("no_convergence");
}

MatrixXd pair_information(const MatrixXd& m, const std::vector<Pair>& rows,
                          const std::vector<Pair>& columns, Control& control) {
  MatrixXd result(rows.size(), columns.size());
  double* entry = result.data();
  for (const Pair& column : columns) {
    const double* a = &m(0, column.from);
    const double* b = &m(0, column.to);
    for (const auto [c, d] : rows) *entry++ = a[c] * b[d] + a[d] * b[c];
    control.check();
  }
  return result;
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
