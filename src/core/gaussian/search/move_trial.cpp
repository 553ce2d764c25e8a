#include "core/gaussian/search/move_trial.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/linalg/kernels.h"

namespace condep {
namespace {

// The cost of a visit grows with the refits before it; past these, fitting afresh is the cheaper.
constexpr int kMostRefits = 48;
constexpr int kMostVisits = 96;

// The rise still to come is seldom more than this many times the sum of the urgencies.
constexpr double kRisePerUrgency = 12;
// A node that proves so much less urgent than it seemed waits for its turn again.
constexpr double kFalseAlarm = 0.1;

}  // namespace

MoveTrial::MoveTrial(const Sample& sample)
    : sample_(sample),
      new_cor_(sample.cor.rows(), kMostRefits),
      slot_(sample.cor.rows(), -1),
      updates_(sample.cor.rows(), kMostRefits),
      column_(sample.cor.rows()),
      new_column_(sample.cor.rows()) {}

void MoveTrial::start_from(const Estimate& estimate) {
  estimate_ = &estimate;
  variance_ = estimate.precision.diagonal().array().inverse();
}

MoveTrial::Outlook MoveTrial::run(Move move, double allowance) {
  reset(move);
  for (const int node : {move.edge.from, move.edge.to}) {
    visit(node);
    // The pair's correlation is too far from the fitted one for a single node to take it up.
    if (!refit(node)) return Outlook::kUnsettled;
    if (change_ >= allowance) return Outlook::kRefuted;
  }
  for (int visited = 0; visited < kMostVisits && !updates_.full(); ++visited) {
    if (change_ + kRisePerUrgency * urgency_.sum() < allowance) return Outlook::kPromising;
    const double most = urgency_.maxCoeff();
    const auto node = static_cast<int>(
        std::find(urgency_.data(), urgency_.data() + urgency_.size(), most) - urgency_.data());
    if (node == urgency_.size()) break;
    urgency_[node] = visit(node);
    if (urgency_[node] < kFalseAlarm * most) continue;
    if (!refit(node)) break;
    if (change_ >= allowance) return Outlook::kRefuted;
  }
  return Outlook::kUnsettled;
}

void MoveTrial::reset(Move move) {
  move_ = move;
  change_ = 0;
  updates_.clear();
  for (const int node : refitted_) slot_[node] = -1;
  refitted_.clear();
  urgency_.setZero(variance_.size());
}

// Finds the node's neighbours after the move and its present column of K. Returns the sum of its
// squared partial correlations on the gaps, which is about what a refit gains.
double MoveTrial::visit(int node) {
  ++visits_;
  neighbours_ = estimate_->graph.neighbours(node);
  if (node == move_.edge.from || node == move_.edge.to) {
    const int other = move_.edge.from + move_.edge.to - node;
    if (move_.adds) {
      neighbours_.push_back(other);
    } else {
      neighbours_.erase(std::find(neighbours_.begin(), neighbours_.end(), other));
    }
  }
  updates_.column(estimate_->precision, node, column_.data());

  double on_gaps = (column_.array().square() * variance_).sum();
  on_gaps -= column_[node] * column_[node] * variance_[node];
  for (const int other : neighbours_) on_gaps -= column_[other] * column_[other] * variance_[other];
  return std::max(on_gaps, 0.0) / column_[node];
}

double MoveTrial::cor(int a, int b) const {
  if (slot_[b] >= 0) return new_cor_(a, slot_[b]);
  return slot_[a] >= 0 ? new_cor_(b, slot_[a]) : estimate_->cor(a, b);
}

// The step of TrackedFit, on the node just visited. Returns false if W would not stay definite.
bool MoveTrial::refit(int node) {
  const std::size_t count = neighbours_.size();
  block_.resize(count * count);
  weights_.resize(count);
  for (std::size_t j = 0; j < count; ++j) {
    weights_[j] = sample_.cor(neighbours_[j], node);
    for (std::size_t i = 0; i <= j; ++i) {
      block_[i + j * count] = block_[j + i * count] = cor(neighbours_[i], neighbours_[j]);
    }
  }
  positions_.resize(count);
  std::iota(positions_.begin(), positions_.end(), 0);
  if (!cholesky_.factor(block_.data(), count, positions_)) return false;
  cholesky_.solve(weights_.data());
  double variance = 1;
  for (std::size_t j = 0; j < count; ++j)
    variance -= weights_[j] * sample_.cor(neighbours_[j], node);
  if (!(variance > kSingularVariance && column_[node] > 0)) return false;

  change_ += std::log(variance * column_[node]);
  new_column_.setZero();
  new_column_[node] = 1;
  for (std::size_t j = 0; j < count; ++j) new_column_[neighbours_[j]] = -weights_[j];
  updates_.add(new_column_.data(), 1 / std::sqrt(variance), column_.data(),
               1 / std::sqrt(column_[node]));
  spread_urgency(node);
  store_fitted_column(node);
  return true;
}

// With v added and v - d removed, K[a, b] changes by about v[a] d[b] + d[a] v[b].
void MoveTrial::spread_urgency(int node) {
  const auto added = updates_.last_added();
  column_ = (added - updates_.last_removed()).array().square() * variance_;
  column_[node] = 0;
  const double shift = column_.sum();
  double weight = 0;
  for (const int other : neighbours_) {
    const double squared = added[other] * added[other] * variance_[other];
    urgency_[other] += squared * shift;
    weight += squared;
  }
  urgency_ += weight * column_.array();
  urgency_[node] = 0;
}

void MoveTrial::store_fitted_column(int node) {
  if (slot_[node] < 0) {
    slot_[node] = static_cast<int>(refitted_.size());
    refitted_.push_back(node);
  }
  sources_.clear();
  for (const int other : neighbours_) {
    sources_.push_back(slot_[other] >= 0 ? &new_cor_(0, slot_[other]) : &estimate_->cor(0, other));
  }
  auto fitted = new_cor_.col(slot_[node]);
  fitted.setZero();
  add_combination(fitted.data(), weights_.data(), sources_.data(), sources_.size(), fitted.size());
  // The estimate's columns are out of date in the rows of refitted nodes.
  for (const int other : refitted_) {
    if (other == node) continue;
    double value = 0;
    for (std::size_t j = 0; j < neighbours_.size(); ++j) {
      value += weights_[j] * new_cor_(neighbours_[j], slot_[other]);
    }
    fitted[other] = new_cor_(node, slot_[other]) = value;
  }
  fitted[node] = 1;
}

}  // namespace condep
