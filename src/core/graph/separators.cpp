#include "core/graph/separators.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <queue>
#include <utility>

#include "core/graph/list_size.h"
#include "core/graph/reach.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

constexpr Lanes kAll = ~Lanes{0};

/// A question in each lane, asked among the ancestors of its nodes. No open path leaves them, and
/// if any path among them has no given chain or fork then some path is open, so colliders need no
/// look at their descendants (Lauritzen, Dawid, Larsen and Leimer 1990).
class AncestralSearch {
 public:
  /// The lanes in which a node is in each set.
  struct Sets {
    Lanes x = 0;
    Lanes y = 0;
    Lanes given = 0;
  };
  using Side = Lanes Sets::*;

  explicit AncestralSearch(const MixedGraph& graph) : ancestors_(graph), sets_(graph.size()) {}

  void clear() {
    for (const int node : ancestors_.visited()) sets_[node] = {};
    ancestors_.clear();
    named_count_ = 0;
  }

  /// The questions are added before any walk.
  void add(Side side, int node, Lanes lanes) {
    sets_[node].*side |= lanes;
    ancestors_.start(node, lanes);
    named_count_ = ancestors_.visited().size();
  }
  void add(const Question& question, Lanes lanes) {
    for (const int node : question.x) add(&Sets::x, node, lanes);
    for (const int node : question.y) add(&Sets::y, node, lanes);
    for (const int node : question.given) add(&Sets::given, node, lanes);
  }

  const Sets& sets(int node) const { return sets_[node]; }

  /// Walks from one side until the given nodes and `blocks(node)` stop it, and returns the lanes
  /// that reach the other side. Those go no further.
  template <class Blocks>
  Lanes connect(Reach<Lanes>& walk, Side from, Side to, const Blocks& blocks) {
    ancestors_.spread([](int, Mark, Step) { return kAll; });
    walk.clear();
    for (std::size_t i = 0; i < named_count_; ++i) {
      const int node = ancestors_.visited()[i];
      walk.start(node, sets_[node].*from);
    }
    Lanes connected = 0;
    walk.spread(
        [&](int node, Mark in, Step step) -> Lanes {
          connected |= sets_[node].*to & walk.at(node);
          return ~connected & (is_collider(in, step) ? kAll : ~(sets_[node].given | blocks(node)));
        },
        [&](int node, Step) { return ancestors_.at(node); });
    return connected;
  }

 private:
  Ascent<Lanes> ancestors_;
  std::vector<Sets> sets_;
  /// The nodes of the questions are the first that `ancestors_` has visited.
  std::size_t named_count_ = 0;
};

using Sets = AncestralSearch::Sets;

/// Finds in each lane the minimal separator nearest to x: the candidates at which walks from x
/// stop, less those that walks from y then fail to reach.
class NearestSeparators {
 public:
  NearestSeparators(const MixedGraph& graph, const NodeFlags& allowed)
      : search_(graph), from_x_(graph), from_y_(graph), candidates_(graph.size()) {
    for (const int node : nodes_of(allowed)) candidates_[node] = kAll;
  }

  /// Starts a new batch, whose questions the caller adds to the result.
  AncestralSearch& start() {
    for (; !withdrawn_.empty(); withdrawn_.pop_back()) candidates_[withdrawn_.back()] = kAll;
    search_.clear();
    return search_;
  }

  /// Keeps `node` out of the separators of `lanes`.
  void withdraw(int node, Lanes lanes) {
    if (candidates_[node] == kAll) withdrawn_.push_back(node);
    candidates_[node] &= ~lanes;
  }

  /// Returns the lanes without a separator. For the others see separator().
  Lanes find() {
    const Lanes inseparable =
        search_.connect(from_x_, &Sets::x, &Sets::y, [&](int node) { return candidate(node); });
    search_.connect(from_y_, &Sets::y, &Sets::x,
                    [&](int node) { return inseparable | around_x(node); });

    for (NodeSet& separator : separators_) separator.clear();
    for (const int node : from_x_.visited()) {
      Lanes lanes = around_x(node) & from_y_.at(node) & ~inseparable;
      for (; lanes != 0; lanes &= lanes - 1) separators_[first_lane(lanes)].push_back(node);
    }
    for (NodeSet& separator : separators_) std::sort(separator.begin(), separator.end());
    return inseparable;
  }

  const NodeSet& separator(int number) const { return separators_[number]; }

 private:
  Lanes candidate(int node) const {
    const Sets& sets = search_.sets(node);
    return candidates_[node] & ~(sets.x | sets.y | sets.given);
  }
  Lanes around_x(int node) const { return candidate(node) & from_x_.at(node); }

  AncestralSearch search_;
  Reach<Lanes> from_x_;
  Reach<Lanes> from_y_;
  std::vector<Lanes> candidates_;
  NodeSet withdrawn_;
  std::array<NodeSet, kLaneCount> separators_;
};

/// The minimal separators that hold all of `kept` and have all of `passed` on x's side.
struct SetFamily {
  NodeSet nearest;
  NodeSet kept;
  NodeSet passed;
};

bool is_smaller(const NodeSet& a, const NodeSet& b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

NodeSet with(NodeSet nodes, NodeSet::const_iterator first, NodeSet::const_iterator last) {
  const auto added = nodes.insert(nodes.end(), first, last);
  std::inplace_merge(nodes.begin(), added, nodes.end());
  return nodes;
}

/// Every other member of a family has passed some node of the nearest one, and the first such node
/// splits them into smaller families. Hands those that have members to `found` until it says stop.
template <class Found>
void split(const SetFamily& family, const Question& question, NearestSeparators& finder,
           Control& control, const Found& found) {
  NodeSet free;
  std::set_difference(family.nearest.begin(), family.nearest.end(), family.kept.begin(),
                      family.kept.end(), std::back_inserter(free));
  for (std::size_t first = 0; first < free.size(); first += kLaneCount) {
    control.check();
    const int count = static_cast<int>(std::min<std::size_t>(kLaneCount, free.size() - first));
    finder.start().add(question, kAll >> (kLaneCount - count));
    for (const int node : family.passed) finder.withdraw(node, kAll);
    for (int i = 0; i < count; ++i) finder.withdraw(free[first + i], lane(i));
    const Lanes inseparable = finder.find();

    for (int i = 0; i < count; ++i) {
      if ((inseparable & lane(i)) != 0) continue;
      const auto passed = free.cbegin() + first + i;
      const NodeSet& nearest = finder.separator(i);
      NodeSet kept = with(family.kept, free.cbegin(), passed);
      if (!std::includes(nearest.begin(), nearest.end(), kept.begin(), kept.end())) continue;
      if (!found({nearest, std::move(kept), with(family.passed, passed, passed + 1)})) return;
    }
  }
}

Independences independences_of(int y, const NodeSet& earlier, std::size_t count,
                               const NodeSet& selected, NearestSeparators& finder,
                               Control& control) {
  Independences result;
  result.y = y;
  std::map<NodeSet, int> numbers;
  for (std::size_t first = 0; first < count; first += kLaneCount) {
    control.check();
    const int size = static_cast<int>(std::min<std::size_t>(kLaneCount, count - first));
    AncestralSearch& search = finder.start();
    search.add({{y}, {}, selected}, kAll >> (kLaneCount - size));
    for (int i = 0; i < size; ++i) search.add(&Sets::y, earlier[first + i], lane(i));
    const Lanes inseparable = finder.find();

    for (int i = 0; i < size; ++i) {
      if ((inseparable & lane(i)) != 0) continue;
      const auto [entry, is_new] = numbers.try_emplace(finder.separator(i), numbers.size());
      if (is_new) result.sets.push_back(entry->first);
      result.x.push_back(earlier[first + i]);
      result.set_of.push_back(entry->second);
    }
  }
  return result;
}

}  // namespace

SetList minimal_separators(const MixedGraph& graph, const Question& question,
                           const NodeFlags& allowed, std::size_t max_sets, Control& control) {
  NearestSeparators finder(graph, allowed);
  finder.start().add(question, lane(0));
  if (finder.find() != 0) return {};

  // Splitting the smallest set first leads to other small ones, which matters if the list is cut.
  const auto is_later = [](const SetFamily& a, const SetFamily& b) {
    return is_smaller(b.nearest, a.nearest);
  };
  std::priority_queue<SetFamily, std::vector<SetFamily>, decltype(is_later)> unsplit(is_later);
  SetList list;
  ListSize size;
  Progress progress(control, "Listing sets", 0);
  const auto found = [&](SetFamily family) {
    progress.advance();
    size.add(family.nearest.size() + family.passed.size());
    list.sets.push_back(family.nearest);
    unsplit.push(std::move(family));
    list.complete = list.sets.size() <= max_sets;
    return list.complete;
  };
  found({finder.separator(0), {}, {}});
  while (list.complete && !unsplit.empty()) {
    const SetFamily family = unsplit.top();
    unsplit.pop();
    split(family, question, finder, control, found);
  }

  std::sort(list.sets.begin(), list.sets.end(), is_smaller);
  if (!list.complete) list.sets.pop_back();
  return list;
}

std::vector<std::optional<NodeSet>> nearest_separators(const MixedGraph& graph, int node,
                                                       const NodeSet& others, const NodeSet& given,
                                                       const NodeFlags& allowed, Control& control) {
  NearestSeparators finder(graph, allowed);
  const Independences found = independences_of(node, others, others.size(), given, finder, control);
  std::vector<std::optional<NodeSet>> sets(others.size());
  for (std::size_t i = 0, next = 0; next < found.x.size(); ++i) {
    if (others[i] == found.x[next]) sets[i] = found.sets[found.set_of[next++]];
  }
  return sets;
}

std::vector<Independences> implied_independences(const MixedGraph& graph, const NodeSet& latent,
                                                 const NodeSet& selected, Control& control) {
  NodeFlags measured = flags_of(latent, graph.size());
  measured.flip();
  for (const int node : selected) measured[node] = false;
  NodeSet order;
  for (int rank = 0; rank < graph.size(); ++rank) {
    if (measured[graph.node_at(rank)]) order.push_back(graph.node_at(rank));
  }

  const double pairs = 0.5 * order.size() * (order.size() - 1.0);
  const int workers = control.workers(order.size(), pairs * (50 + 0.1 * graph.extent()));
  std::deque<NearestSeparators> finders;
  for (int worker = 0; worker < workers; ++worker) finders.emplace_back(graph, measured);

  std::vector<Independences> results(order.size());
  Progress progress(control, "Finding independences", pairs);
  parallel_for(control, order.size(), workers, [&](std::size_t i, int worker) {
    results[i] = independences_of(order[i], order, i, selected, finders[worker], control);
    progress.advance(i);
  });
  return results;
}

}  // namespace condep
