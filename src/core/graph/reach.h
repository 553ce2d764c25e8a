#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/graph/mixed_graph.h"

namespace condep {

/// A bit for each of 64 searches that run side by side.
using Lanes = std::uint64_t;
inline constexpr int kLaneCount = 64;

inline Lanes lane(int number) { return Lanes{1} << number; }
inline int first_lane(Lanes lanes) { return __builtin_ctzll(lanes); }

/// A set of integers that gives up its smallest member first.
class RankQueue {
 public:
  explicit RankQueue(int bound) : words_(bound / kLaneCount + 1) {}

  void push(int rank) {
    const unsigned word = static_cast<unsigned>(rank) / kLaneCount;
    words_[word] |= Lanes{1} << (static_cast<unsigned>(rank) % kLaneCount);
    first_ = std::min<std::ptrdiff_t>(first_, word);
    last_ = std::max<std::ptrdiff_t>(last_, word);
  }

  /// -1 when there is none.
  int pop() {
    for (; first_ <= last_; ++first_) {
      Lanes& word = words_[first_];
      if (word == 0) continue;
      const int rank = static_cast<int>(first_) * kLaneCount + first_lane(word);
      word &= word - 1;
      return rank;
    }
    first_ = kFar;
    last_ = -1;
    return -1;
  }

  bool may_have_members() const { return first_ <= last_; }

 private:
  static constexpr std::ptrdiff_t kFar = std::numeric_limits<int>::max();
  std::vector<Lanes> words_;
  std::ptrdiff_t first_ = kFar;
  std::ptrdiff_t last_ = -1;
};

/// The reachability routine behind every graph query: where can a walk get, if a rule decides at
/// each node from the edges in and out? `Word` has a bit for each search: Lanes for a
/// batch, or a byte for one search, which then takes linear time.
///
/// The search sweeps up and down the topological order, so that the walks of a batch that meet at
/// a node leave it together.
template <class Word>
class Reach {
 public:
  static constexpr Word kAll = std::numeric_limits<Word>::max();

  explicit Reach(const MixedGraph& graph)
      : graph_(graph), arrivals_(graph.size()), rising_(graph.size()), falling_(graph.size()) {}

  /// Forgets a finished search, at the cost of what it visited.
  void clear() {
    for (const int node : visited_) arrivals_[node] = {};
    visited_.clear();
  }

  /// Walks start as if they had come from a child.
  void start(int node, Word lanes = kAll) { arrive<Mark::kTail>(node, lanes); }
  void start(const NodeSet& nodes) {
    for (const int node : nodes) start(node);
  }

  /// `passes(node, in, step)` gives the lanes that may take `step` from `node` after arriving by
  /// the mark `in`, and `admits(node)` those that may set foot on it.
  template <class Passes, class Admits>
  void spread(const Passes& passes, const Admits& admits) {
    while (rising_.may_have_members() || falling_.may_have_members()) {
      for (int depth = rising_.pop(); depth >= 0; depth = rising_.pop()) {
        const int node = graph_.node_at(graph_.size() - 1 - depth);
        leave<Mark::kTail>(node, arrivals_[node].by_tail, passes, admits);
      }
      for (int rank = falling_.pop(); rank >= 0; rank = falling_.pop()) {
        const int node = graph_.node_at(rank);
        leave<Mark::kHead>(node, arrivals_[node].by_head, passes, admits);
      }
    }
  }

  /// Spreads to ancestors (kBackward) or descendants (kForward), on nodes that `admits` allows.
  template <Step Direction, class Admits>
  void follow(const Admits& admits) {
    spread([](int, Mark, Step step) { return step == Direction ? kAll : Word{0}; }, admits);
  }

  /// The lanes that have reached `node`.
  Word at(int node) const { return arrivals_[node].by_tail | arrivals_[node].by_head; }
  /// The nodes that any lane has reached, in no order.
  const NodeSet& visited() const { return visited_; }

 private:
  struct Arrivals {
    Word by_tail = 0;
    Word by_head = 0;
  };

  template <Mark In>
  void arrive(int node, Word lanes) {
    Word& arrived = In == Mark::kTail ? arrivals_[node].by_tail : arrivals_[node].by_head;
    if ((lanes & ~arrived) == 0) return;
    if (at(node) == 0) visited_.push_back(node);
    arrived |= lanes;
    if (In == Mark::kTail) {
      rising_.push(graph_.size() - 1 - graph_.rank_of(node));
    } else {
      falling_.push(graph_.rank_of(node));
    }
  }

  template <Mark In, class Passes, class Admits>
  void leave(int node, Word lanes, const Passes& passes, const Admits& admits) {
    take<Step::kBackward>(node, lanes & passes(node, In, Step::kBackward), admits);
    take<Step::kBidirected>(node, lanes & passes(node, In, Step::kBidirected), admits);
    take<Step::kForward>(node, lanes & passes(node, In, Step::kForward), admits);
  }

  template <Step Way, class Admits>
  void take(int node, Word lanes, const Admits& admits) {
    if (lanes == 0) return;
    for (const int next : graph_.neighbours(node, Way)) {
      arrive<mark_arriving(Way)>(next, lanes & admits(next));
    }
  }

  const MixedGraph& graph_;
  std::vector<Arrivals> arrivals_;
  NodeSet visited_;
  RankQueue rising_;
  RankQueue falling_;
};

}  // namespace condep
