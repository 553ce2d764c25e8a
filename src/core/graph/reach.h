#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <vector>

#include "core/graph/lanes.h"
#include "core/graph/mixed_graph.h"

namespace condep {

/// A list that takes a node or not without a branch, which a search would often mispredict. A short
/// one allocates nothing, since that would be most of a search in a small graph.
class NodeList {
 public:
  NodeList() = default;
  NodeList(const NodeList&) = delete;
  NodeList& operator=(const NodeList&) = delete;

  void push_if(int node, bool wanted) {
    if (size_ == room_) grow();
    nodes_[size_] = node;
    size_ += wanted;
  }
  void clear() { size_ = 0; }

  std::size_t size() const { return size_; }
  int operator[](std::size_t i) const { return nodes_[i]; }
  const int* begin() const { return nodes_; }
  const int* end() const { return nodes_ + size_; }
  NodeSet to_set() const { return {begin(), end()}; }

 private:
  __attribute__((noinline)) void grow() {
    if (many_.empty()) many_.assign(begin(), end());
    many_.resize(room_ *= 2);
    nodes_ = many_.data();
  }

  std::array<int, 64> few_;
  NodeSet many_;
  int* nodes_ = few_.data();
  std::size_t size_ = 0;
  std::size_t room_ = few_.size();
};

/// The nodes that walks have reached by one mark and have yet to leave. They come out in
/// topological order (or its reverse, after a tail), so that walks that meet leave a node together.
template <Mark In>
class OrderedFrontier {
 public:
  explicit OrderedFrontier(const MixedGraph& graph)
      : graph_(graph), words_(graph.size() / kLaneCount + 1) {}

  bool empty() const { return first_ > last_; }

  void push_if(int node, bool wanted) {
    const auto place = static_cast<unsigned>(turned(graph_.rank_of(node)));
    words_[place / kLaneCount] |= Lanes{wanted} << (place % kLaneCount);
    first_ = std::min(first_, wanted ? place / kLaneCount : kNone);
    last_ = std::max(last_, wanted ? place / kLaneCount : 0);
  }

  /// Hands out nodes, also those that `leave` adds, until there are none.
  template <class Leave>
  void drain(const Leave& leave) {
    while (!empty()) {
      Lanes& word = words_[first_];
      if (word == 0) {
        ++first_;
        continue;
      }
      const int place = static_cast<int>(first_) * kLaneCount + first_lane(word);
      word &= word - 1;
      leave(graph_.node_at(turned(place)));
    }
    first_ = kNone;
    last_ = 0;
  }

 private:
  static constexpr unsigned kNone = std::numeric_limits<unsigned>::max();

  int turned(int rank) const { return In == Mark::kHead ? rank : graph_.size() - 1 - rank; }

  const MixedGraph& graph_;
  std::vector<Lanes> words_;
  /// No word outside these has a bit set.
  unsigned first_ = kNone;
  unsigned last_ = 0;
};

/// The same for a single search, which reaches each node once by each mark and so needs no order.
class PlainFrontier {
 public:
  explicit PlainFrontier(const MixedGraph&) {}

  bool empty() const { return nodes_.size() == 0; }
  void push_if(int node, bool wanted) { nodes_.push_if(node, wanted); }

  template <class Leave>
  void drain(const Leave& leave) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) leave(nodes_[i]);
    nodes_.clear();
  }

 private:
  NodeList nodes_;
};

/// The reachability routine behind every graph query: where can a walk get, if a rule decides at
/// each node from the edges in and out? `Word` has a bit for each search; with OneLane it takes
/// linear time. Walks that are `Rising` only ever go to parents, and need half the memory.
template <class Word, bool Rising = false>
class Reach {
 public:
  explicit Reach(const MixedGraph& graph)
      : graph_(graph), arrivals_(graph.size()), rising_(graph), falling_(graph) {}

  /// Forgets a finished search, at the cost of what it visited.
  void clear() {
    for (const int node : visited_) arrivals_[node] = {};
    visited_.clear();
  }

  /// Walks start as if they had come from a child.
  void start(int node, const Word& lanes = all_lanes<Word>()) { arrive<Mark::kTail>(node, lanes); }
  void start(const NodeSet& nodes) {
    for (const int node : nodes) start(node);
  }

  /// `passes(node, in, step)` gives the lanes that may take `step` from `node` after arriving by
  /// the mark `in`, and `admits(node, step)` those that may set foot on it by that step.
  template <class Passes, class Admits>
  __attribute__((flatten)) void spread(const Passes& passes, const Admits& admits) {
    do {
      rising_.drain([&](int node) { leave<Mark::kTail>(node, passes, admits); });
      if constexpr (!Rising) {
        falling_.drain([&](int node) { leave<Mark::kHead>(node, passes, admits); });
      }
    } while (!rising_.empty());
  }

  template <class Passes>
  void spread(const Passes& passes) {
    spread(passes, [](int, Step) { return all_lanes<Word>(); });
  }

  /// The lanes that have reached `node`.
  Word at(int node) const { return arrivals_[node].front() | arrivals_[node].back(); }
  /// The nodes that any lane has reached, in the order of their first arrival.
  const NodeList& visited() const { return visited_; }

 private:
  template <Mark In>
  using Frontier =
      std::conditional_t<std::is_same_v<Word, OneLane>, PlainFrontier, OrderedFrontier<In>>;

  template <Mark In>
  void arrive(int node, const Word& lanes) {
    Word& arrived = std::get<static_cast<int>(In)>(arrivals_[node]);
    const bool is_news = any(lanes & ~arrived);
    // Among many lanes most arrivals bring nothing new, which is easy to predict.
    if (!std::is_same_v<Word, OneLane> && !is_news) return;
    visited_.push_if(node, is_news & !any(at(node)));
    arrived |= lanes;
    if (In == Mark::kTail) {
      rising_.push_if(node, is_news);
    } else {
      falling_.push_if(node, is_news);
    }
  }

  template <Mark In, class Passes, class Admits>
  void leave(int node, const Passes& passes, const Admits& admits) {
    const Word lanes = std::get<static_cast<int>(In)>(arrivals_[node]);
    take<Step::kBackward>(node, lanes & passes(node, In, Step::kBackward), admits);
    if constexpr (!Rising) {
      take<Step::kBidirected>(node, lanes & passes(node, In, Step::kBidirected), admits);
      take<Step::kForward>(node, lanes & passes(node, In, Step::kForward), admits);
      if (graph_.has_step(Step::kUndirected)) {
        take<Step::kUndirected>(node, lanes & passes(node, In, Step::kUndirected), admits);
      }
    }
  }

  template <Step Way, class Admits>
  void take(int node, Word lanes, const Admits& admits) {
    if (!any(lanes)) return;
    for (const int next : graph_.neighbours(node, Way)) {
      arrive<mark_arriving(Way)>(next, lanes & admits(next, Way));
    }
  }

  const MixedGraph& graph_;
  /// By a tail, and then by a head.
  std::vector<std::array<Word, Rising ? 1 : 2>> arrivals_;
  NodeList visited_;
  Frontier<Mark::kTail> rising_;
  Frontier<Mark::kHead> falling_;
};

/// A search for ancestors.
template <class Word>
using Ascent = Reach<Word, true>;

}  // namespace condep
