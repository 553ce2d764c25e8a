#include "core/gaussian/tracked_fit.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/gaussian/newton.h"
#include "core/support/failure.h"
#include "core/support/kernels.h"
#include "core/support/simd.h"

namespace condep {
namespace {

// Rounding errors build up in K, so it is computed afresh after this many sweeps' updates.
constexpr int kSweepsPerInversion = 10;

// A round refits the nodes whose squared residual is at least this share of the worst.
constexpr double kRoundShare = 0.25;

template <class Pack, int kColumns>
CONDEP_INLINE void update_columns(double* matrix, const double* y, const double* x, int size,
                                  int first) {
  double y_first[kColumns];
  double x_first[kColumns];
  std::copy_n(y + first, kColumns, y_first);
  std::copy_n(x + first, kColumns, x_first);
  double* columns = matrix + static_cast<std::size_t>(first) * size;
  const auto update_row = [&](int i) CONDEP_KERNEL {
    for (int c = 0; c < kColumns; ++c)
      columns[c * size + i] += y_first[c] * y[i] - x_first[c] * x[i];
  };
  int i = 0;
  for (; i < size && reinterpret_cast<std::uintptr_t>(columns + i) % sizeof(Pack) != 0; ++i)
    update_row(i);
  for (; i + kLanes <= size; i += kLanes) {
    const Pack y_rows = *pack_at<Pack>(y + i);
    const Pack x_rows = *pack_at<Pack>(x + i);
#pragma GCC unroll 4
    for (int c = 0; c < kColumns; ++c) {
      *pack_at<Pack>(columns + c * size + i) += y_first[c] * y_rows - x_first[c] * x_rows;
    }
  }
  for (; i < size; ++i) update_row(i);
}

/// matrix += y y' - x x'. Going through the columns `backwards` every other time starts with those
/// that are still in cache.
void rank_two_update(double* matrix, const double* y, const double* x, int size, bool backwards) {
  constexpr int kGroup = 4;
  vectorized([=](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    const int groups = size / kGroup;
    for (int k = 0; k < groups; ++k) {
      update_columns<Pack, kGroup>(matrix, y, x, size, (backwards ? groups - 1 - k : k) * kGroup);
    }
    for (int j = groups * kGroup; j < size; ++j) update_columns<Pack, 1>(matrix, y, x, size, j);
  });
}

}  // namespace

TrackedFit::TrackedFit(UndirectedGraph graph, Eigen::MatrixXd start, Control& control)
    : estimate_{std::move(graph), std::move(start), {}, 0},
      gaps_(estimate_.graph.complement()),
      control_(control),
      residuals_(gaps_.size()),
      old_column_(gaps_.size()),
      new_column_(gaps_.size()) {
  invert();
}

double TrackedFit::sweep_work(const UndirectedGraph& graph) {
  const double size = graph.size();
  double work = 1;
  for (int node = 0; node < graph.size(); ++node) {
    const double block = std::min<double>(graph.degree(node), size - graph.degree(node));
    if (graph.degree(node) < size - 1) work += block * block * (block / 6 + 10) + 3 * size * size;
  }
  return work;
}

void TrackedFit::copy(const TrackedFit& other) {
  estimate_ = other.estimate_;
  gaps_ = other.gaps_;
  accuracy_ = other.accuracy_;
  updates_ = other.updates_;
}

void TrackedFit::drop_edge(Pair edge) {
  estimate_.graph.remove_edge(edge.from, edge.to);
  gaps_.add_edge(edge.from, edge.to);
  accuracy_ = std::numeric_limits<double>::infinity();
}

void TrackedFit::invert() {
  estimate_.invert(control_);
  updates_ = 0;
}

double TrackedFit::squared_residual(int node) const {
  const double* column = &estimate_.precision(0, node);
  const std::vector<int>& gaps = gaps_.neighbours(node);
  double sums[2] = {0, 0};  // Two chains of additions overlap.
  std::size_t k = 0;
  for (; k + 1 < gaps.size(); k += 2) {
    sums[0] += column[gaps[k]] * column[gaps[k]];
    sums[1] += column[gaps[k + 1]] * column[gaps[k + 1]];
  }
  if (k < gaps.size()) sums[0] += column[gaps[k]] * column[gaps[k]];
  return sums[0] + sums[1];
}

void TrackedFit::refine(double tolerance, double ceiling) {
  if (accuracy_ <= tolerance) return;
  const int size = gaps_.size();
  Handover handover(estimate_.graph, sweep_work(estimate_.graph));
  while (estimate_.log_det <= ceiling) {
    if (updates_ > kSweepsPerInversion * size) invert();
    for (int node = 0; node < size; ++node) residuals_[node] = squared_residual(node);
    const double worst = std::sqrt(*std::max_element(residuals_.begin(), residuals_.end()));
    const double largest_precision = estimate_.precision.diagonal().maxCoeff();
    const double drift = precision_noise(largest_precision) * std::sqrt(updates_);
    if (worst <= tolerance && drift <= tolerance) {
      accuracy_ = std::max(worst, drift);
      return;
    }
    if (worst <= tolerance) {
      invert();
      continue;
    }
    const double sweeps = refit_worst_nodes(worst, tolerance, ceiling);
    const Handover::Advice advice = handover.advise(sweeps, worst, largest_precision);
    if (advice == Handover::Advice::kContinue) continue;
    if (advice == Handover::Advice::kUseNewton) newton_fit(estimate_, tolerance, control_);
    accuracy_ = tolerance;
    return;
  }
}

// Returns the share of the nodes that it refitted.
double TrackedFit::refit_worst_nodes(double worst, double tolerance, double ceiling) {
  const double threshold = std::max(kRoundShare * worst * worst, 0.5 * tolerance * tolerance);
  queue_.clear();
  for (int node = 0; node < gaps_.size(); ++node) {
    if (residuals_[node] >= threshold) queue_.push_back(node);
  }
  std::sort(queue_.begin(), queue_.end(), [&](int a, int b) {
    return std::make_pair(-residuals_[a], a) < std::make_pair(-residuals_[b], b);
  });
  double refitted = 0;
  for (const int node : queue_) {
    // Refitting one end of a gap mends it for the other end too.
    if (squared_residual(node) < threshold) continue;
    control_.check();
    refit(node);
    ++refitted;
    if (estimate_.log_det > ceiling) break;
  }
  return refitted / gaps_.size();
}

// K is the inverse of W without the node, plus k k' / k[node] for the node's column k. Refitting
// changes that column alone: to (1, -coefficients) / variance, which is zero on the gaps.
void TrackedFit::refit(int node) {
  Eigen::MatrixXd& precision = estimate_.precision;
  const double old_precision = precision(node, node);
  old_column_ = precision.col(node) / std::sqrt(old_precision);
  new_column_.setZero();
  const bool sparse = estimate_.graph.degree(node) <= gaps_.degree(node);
  const double variance = sparse ? regress_on_neighbours(node) : regress_through_gaps(node);
  if (!(variance > 0)) throw Failure("no_estimate", {node});
  new_column_[node] = 1;
  new_column_ *= 1 / std::sqrt(variance);
  rank_two_update(precision.data(), new_column_.data(), old_column_.data(), gaps_.size(),
                  updates_ % 2 == 1);
  estimate_.log_det += std::log(variance * old_precision);
  ++updates_;
}

double TrackedFit::regress_on_neighbours(int node) {
  Eigen::MatrixXd& cor = estimate_.cor;
  const std::vector<int>& neighbours = estimate_.graph.neighbours(node);
  regression_.solve(cor, neighbours, &cor(0, node));
  const std::vector<double>& fitted = regression_.fitted(cor, neighbours);
  for (const int other : gaps_.neighbours(node))
    cor(other, node) = cor(node, other) = fitted[other];
  for (std::size_t k = 0; k < neighbours.size(); ++k) {
    new_column_[neighbours[k]] = -regression_.coefficients()[k];
  }
  return regression_.variance();
}

// The block of K on the gaps and the node is the inverse of their covariance given the neighbours.
// The node's column of that covariance is what must leave W.
double TrackedFit::regress_through_gaps(int node) {
  const Eigen::MatrixXd& precision = estimate_.precision;
  block_ = gaps_.neighbours(node);
  block_.push_back(node);
  if (!cholesky_.factor(precision.data(), precision.rows(), block_)) {
    throw Failure("no_estimate", {node});
  }
  solution_.assign(block_.size(), 0.0);
  solution_.back() = 1;
  cholesky_.solve(solution_.data());

  columns_.resize(block_.size());
  for (std::size_t k = 0; k < block_.size(); ++k) columns_[k] = &precision(0, block_[k]);
  add_combination(new_column_.data(), solution_.data(), columns_.data(), columns_.size(),
                  precision.rows());
  for (std::size_t k = 0; k + 1 < block_.size(); ++k) {
    const int other = block_[k];
    estimate_.cor(node, other) = estimate_.cor(other, node) -= solution_[k];
    new_column_[other] = 0;
  }
  return solution_.back();
}

Estimate TrackedFit::finish(double tolerance) && {
  refine(tolerance);
  estimate_.clear_gaps();
  return std::move(estimate_);
}

}  // namespace condep
