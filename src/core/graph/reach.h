#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "core/graph/mixed_graph.h"

namespace condep {

/// A bit for each of 64 searches that run side by side.
using Lanes = std::uint64_t;
inline constexpr int kLaneCount = 64;

inline Lanes lane(int number) { return Lanes{1} << number; }
inline int first_lane(Lanes lanes) { return __builtin_ctzll(lanes); }

/// The nodes that walks have reached by one mark and have yet to leave. They come out in
/// topological order (or its reverse, after a tail), so that walks that meet leave a node together.
template <Mark In>
class OrderedFrontier {
 public:
  explicit OrderedFrontier(const MixedGraph& graph)
      : graph_(graph), words_(graph.size() / kLaneCount + 1) {}

  bool empty() const { return count_ == 0; }

  void push(int node) {
    const auto place = static_cast<unsigned>(turned(graph_.rank_of(node)));
    const Lanes bit = Lanes{1} << (place % kLaneCount);
    Lanes& word = words_[place / kLaneCount];
    first_ = empty() ? place / kLaneCount : std::min(first_, place / kLaneCount);
    count_ += (word & bit) == 0;
    word |= bit;
  }

  int pop() {
    while (words_[first_] == 0) ++first_;
    Lanes& word = words_[first_];
    const int place = static_cast<int>(first_) * kLaneCount + first_lane(word);
    word &= word - 1;
    --count_;
    return graph_.node_at(turned(place));
  }

 private:
  int turned(int rank) const { return In == Mark::kHead ? rank : graph_.size() - 1 - rank; }

  const MixedGraph& graph_;
  std::vector<Lanes> words_;
  /// No earlier word has a bit set.
  unsigned first_ = 0;
  int count_ = 0;
};

/// The same for a single search, which reaches each node once by each mark and so needs no order.
class PlainFrontier {
 public:
  explicit PlainFrontier(const MixedGraph&) { nodes_.reserve(kLaneCount); }

  bool empty() const { return nodes_.empty(); }
  void push(int node) { nodes_.push_back(node); }
  int pop() {
    const int node = nodes_.back();
    nodes_.pop_back();
    return node;
  }

 private:
  NodeSet nodes_;
};

/// The reachability routine behind every graph query: where can a walk get, if a rule decides at
/// each node from the edges in and out? `Word` has a bit for each search: Lanes for a batch, or
/// a byte for one search, which takes linear time.
template <class Word>
class Reach {
 public:
  static constexpr Word kAll = std::numeric_limits<Word>::max();

  explicit Reach(const MixedGraph& graph)
      : graph_(graph), arrivals_(graph.size()), rising_(graph), falling_(graph) {
    visited_.reserve(kLaneCount);
  }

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
    while (!rising_.empty() || !falling_.empty()) {
      while (!rising_.empty()) leave<Mark::kTail>(rising_.pop(), passes, admits);
      while (!falling_.empty()) leave<Mark::kHead>(falling_.pop(), passes, admits);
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
  template <Mark In>
  using Frontier =
      std::conditional_t<std::is_same_v<Word, Lanes>, OrderedFrontier<In>, PlainFrontier>;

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
      rising_.push(node);
    } else {
      falling_.push(node);
    }
  }

  template <Mark In, class Passes, class Admits>
  void leave(int node, const Passes& passes, const Admits& admits) {
    const Word lanes = In == Mark::kTail ? arrivals_[node].by_tail : arrivals_[node].by_head;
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
  Frontier<Mark::kTail> rising_;
  Frontier<Mark::kHead> falling_;
};

}  // namespace condep
