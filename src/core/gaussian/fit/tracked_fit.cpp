#include "core/gaussian/fit/tracked_fit.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/gaussian/fit/newton.h"
#include "core/linalg/kernels.h"
#include "core/support/failure.h"
#include "core/support/simd.h"

namespace condep {
namespace {

// Rounding errors build up in K, so it is computed afresh after this many sweeps' updates.
constexpr int kSweepsPerInversion = 10;

constexpr int kMostDeferred = 8;

/// How a fit spends its refits. A round takes the nodes whose squared residual is `round_share` of
/// the worst and `tolerance_share` of the squared tolerance.
struct Pace {
  double round_share;
  double tolerance_share;
};

// A rough fit needs a few exact steps on the worst nodes. A fine one comes to most nodes, and more
// than once: broad rounds pay, and so does keeping the factors of their gaps.
constexpr Pace kRoughPace{0.25, 0.5};
constexpr Pace kFinePace{0.05, 0.99};

// A step from an old factor is taken if it leaves at most this share of the squared residual.
constexpr double kLeftoverShare = 0.01;
// With a kept factor, going through the gaps pays even if they are so many times the neighbours.
constexpr int kGapsPerNeighbour = 2;
// The kept factors hold at most so many numbers in all.
constexpr double kFactorRoom = 8e6;

/// Ones in the lanes whose bits are set in the index.
constexpr auto kLaneMasks = [] {
  std::array<std::array<double, kLanes>, 1 << kLanes> masks{};
  for (std::size_t bits = 0; bits < masks.size(); ++bits) {
    for (int lane = 0; lane < kLanes; ++lane) masks[bits][lane] = (bits >> lane) & 1;
  }
  return masks;
}();

}  // namespace

TrackedFit::TrackedFit(UndirectedGraph graph, Eigen::MatrixXd start, Control& control)
    : estimate_{std::move(graph), std::move(start), {}, 0},
      gaps_(estimate_.graph.complement()),
      gap_bits_(GapBits::Zero(gaps_.size() / kLanes + 1, gaps_.size())),
      control_(control),
      deferred_(gaps_.size(), kMostDeferred),
      factors_(std::make_shared<std::vector<GapFactor>>(gaps_.size())),
      residuals_(gaps_.size()),
      old_column_(gaps_.size()),
      new_column_(gaps_.size()),
      step_(gaps_.size()) {
  for (int node = 0; node < gaps_.size(); ++node) {
    for (const int other : gaps_.neighbours(node)) mark_gap(node, other);
  }
  invert();
}

void TrackedFit::mark_gap(int node, int other) {
  gap_bits_(other / kLanes, node) |= 1 << (other % kLanes);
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
  gap_bits_ = other.gap_bits_;
  accuracy_ = other.accuracy_;
  updates_ = other.updates_;
}

void TrackedFit::swap(TrackedFit& other) noexcept {
  std::swap(estimate_, other.estimate_);
  std::swap(gaps_, other.gaps_);
  gap_bits_.swap(other.gap_bits_);
  std::swap(accuracy_, other.accuracy_);
  std::swap(updates_, other.updates_);
}

void TrackedFit::drop_edge(Pair edge) {
  estimate_.graph.remove_edge(edge.from, edge.to);
  gaps_.add_edge(edge.from, edge.to);
  mark_gap(edge.from, edge.to);
  mark_gap(edge.to, edge.from);
  accuracy_ = std::numeric_limits<double>::infinity();
}

void TrackedFit::invert() {
  estimate_.invert(control_);
  updates_ = 0;
}

double TrackedFit::squared_on_gaps(int node, const double* column) const {
  const std::uint8_t* bits = &gap_bits_(0, node);
  const int size = gaps_.size();
  return vectorized([=](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    const auto add = [=](Pack& sum, int pack) CONDEP_KERNEL {
      const Pack values = *pack_at<Pack>(column + pack * kLanes);
      sum += values * values * *pack_at<Pack>(kLaneMasks[bits[pack]].data());
    };
    Pack even = {};
    Pack odd = {};
    const int packs = size / kLanes;
    for (int pack = 0; pack + 1 < packs; pack += 2) {
      add(even, pack);
      add(odd, pack + 1);
    }
    if (packs % 2 == 1) add(even, packs - 1);
    even += odd;
    double sum = sum_lanes(even);
    for (int i = packs * kLanes; i < size; ++i) {
      sum += column[i] * column[i] * kLaneMasks[bits[packs]][i % kLanes];
    }
    return sum;
  });
}

void TrackedFit::refine(double tolerance, double ceiling) {
  if (accuracy_ <= tolerance) return;
  const int size = gaps_.size();
  Handover handover(estimate_.graph, sweep_work(estimate_.graph));
  while (estimate_.log_det <= ceiling) {
    if (updates_ > kSweepsPerInversion * size) invert();
    for (int node = 0; node < size; ++node) {
      residuals_[node] = squared_on_gaps(node, &estimate_.precision(0, node));
    }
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
  fine_ = tolerance <= kFineTolerance;
  const Pace& pace = fine_ ? kFinePace : kRoughPace;
  const double least = pace.tolerance_share * tolerance * tolerance;
  const double threshold = std::max(pace.round_share * worst * worst, least);
  queue_.clear();
  for (int node = 0; node < gaps_.size(); ++node) {
    if (residuals_[node] >= threshold) queue_.push_back(node);
  }
  std::sort(queue_.begin(), queue_.end(), [&](int a, int b) {
    return std::make_pair(-residuals_[a], a) < std::make_pair(-residuals_[b], b);
  });
  double refitted = 0;
  for (const int node : queue_) {
    if (deferred_.full()) deferred_.apply(estimate_.precision);
    if (deferred_.empty() || gaps_.size() > kQuickRefitSize) control_.check();
    deferred_.column(estimate_.precision, node, old_column_.data());
    // Refitting one end of a gap mends it for the other end too.
    residuals_[node] = squared_on_gaps(node, old_column_.data());
    if (residuals_[node] < (fine_ ? least : threshold)) continue;
    refit(node);
    ++refitted;
    if (estimate_.log_det > ceiling) break;
  }
  deferred_.apply(estimate_.precision);
  return refitted / gaps_.size();
}

// K is the inverse of W without the node, plus k k' / k[node] for the node's column k. Refitting
// changes that column alone: to (1, -coefficients) / variance, which is zero on the gaps.
void TrackedFit::refit(int node) {
  const int most_gaps = estimate_.graph.degree(node) * (keeps_factor(node) ? kGapsPerNeighbour : 1);
  const bool through_gaps = gaps_.degree(node) < most_gaps;
  const double variance = through_gaps ? regress_through_gaps(node) : regress_on_neighbours(node);
  if (!(variance > 0)) throw Failure("no_estimate", {node});
  new_column_[node] = 1;
  deferred_.add(new_column_.data(), 1 / std::sqrt(variance), old_column_.data(),
                1 / std::sqrt(old_column_[node]));
  estimate_.log_det += std::log(variance * old_column_[node]);
  ++updates_;
}

double TrackedFit::regress_on_neighbours(int node) {
  Eigen::MatrixXd& cor = estimate_.cor;
  const std::vector<int>& neighbours = estimate_.graph.neighbours(node);
  regression_.solve(cor, neighbours, &cor(0, node));
  const std::vector<double>& fitted = regression_.fitted(cor, neighbours);
  for (const int other : gaps_.neighbours(node))
    cor(other, node) = cor(node, other) = fitted[other];
  new_column_.setZero();
  for (std::size_t k = 0; k < neighbours.size(); ++k) {
    new_column_[neighbours[k]] = -regression_.coefficients()[k];
  }
  return regression_.variance();
}

bool TrackedFit::keeps_factor(int node) const {
  return fine_ && std::pow(gaps_.degree(node), 2) / 2 * gaps_.size() <= kFactorRoom;
}

// K changes slowly, so a factor of its block on the node's gaps serves for many refits. Failing
// that, K without the deferred updates will often do.
double TrackedFit::regress_through_gaps(int node) {
  const std::vector<int>& gaps = gaps_.neighbours(node);
  GapFactor& factor = keeps_factor(node) ? (*factors_)[node] : spare_factor_;
  const auto renew_factor = [&] {
    factor.gaps = gaps;
    if (!factor.cholesky.factor(estimate_.precision.data(), gaps_.size(), gaps)) {
      throw Failure("no_estimate", {node});
    }
    return true;
  };
  double variance = 0;
  const auto step_serves = [&] {
    variance = find_step(node, factor.cholesky);
    const double left = squared_on_gaps(node, new_column_.data()) * std::pow(old_column_[node], 2);
    return variance > 0 && left <= kLeftoverShare * residuals_[node];
  };
  const bool served = fine_ && ((factor.gaps == gaps && step_serves()) ||
                                (!deferred_.empty() && renew_factor() && step_serves()));
  if (!served) {
    deferred_.apply(estimate_.precision);
    renew_factor();
    variance = find_step(node, factor.cholesky);
    for (const int other : gaps) new_column_[other] = 0;
  }
  for (const int other : gaps) {
    estimate_.cor(node, other) = estimate_.cor(other, node) += step_[other];
  }
  return variance;
}

// With k the node's column of K, c = k[node] and G its gaps, the best step d of its correlations on
// G solves (K[G, G] - k[G] k[G]' / c) d = k[G] / c. The new column of K and the new variance, which
// is returned, are exact for any d, so an old factor only makes the step a little worse.
double TrackedFit::find_step(int node, Cholesky& factor) {
  const std::vector<int>& gaps = gaps_.neighbours(node);
  solution_.resize(gaps.size());
  for (std::size_t k = 0; k < gaps.size(); ++k) solution_[k] = old_column_[gaps[k]];
  factor.solve(solution_.data());
  step_.setZero();
  for (std::size_t k = 0; k < gaps.size(); ++k) step_[gaps[k]] = solution_[k];
  const double precision = old_column_[node];
  const double pivot = precision - dot(step_.data(), old_column_.data(), step_.size());
  if (!(pivot > 0)) return 0;
  step_ *= 1 / pivot;

  deferred_.product(estimate_.precision, step_.data(), gaps, new_column_.data());
  const double growth = 1 + new_column_[node];
  const double variance =
      growth * growth / precision - dot(step_.data(), new_column_.data(), step_.size());
  new_column_ = growth / precision * old_column_ - new_column_;
  return variance;
}

Estimate TrackedFit::finish(double tolerance) && {
  refine(tolerance);
  estimate_.clear_gaps();
  return std::move(estimate_);
}

}  // namespace condep
