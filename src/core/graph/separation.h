#pragma once

#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/graph/reach.h"
#include "core/support/control.h"

namespace condep {

/// Are `x` and `y` separated by `given`? The three sets must not overlap.
struct Question {
  NodeSet x;
  NodeSet y;
  NodeSet given;
};

/// d-separation; with bidirected edges, m-separation.
bool d_separated(const MixedGraph& graph, const Question& question);

/// Whether every path of a MixedGraph::symmetric() from x to y has a given node on it.
bool separated_undirected(const MixedGraph& graph, const Question& question);

/// Questions about single nodes. The given set of question i is
/// given[given_starts[i]..given_starts[i + 1]), with `always_given`.
struct PairQuestions {
  NodeSet x;
  NodeSet y;
  NodeSet given;
  std::vector<std::size_t> given_starts{0};
  NodeSet always_given;
};

/// Writes 1 or 0 to `answers` for each question.
void d_separated_each(const MixedGraph& graph, const PairQuestions& questions, int* answers,
                      Control& control);

/// A question in each lane, asked among the ancestors of its nodes. No open path leaves them, and
/// if any path among them has no given chain or fork then some path is open, so colliders need no
/// look at their descendants (Lauritzen, Dawid, Larsen and Leimer 1990).
template <class Word>
class AncestralSearch {
 public:
  static constexpr Word kAll = Reach<Word>::kAll;

  /// The lanes in which a node is in each set.
  struct Sets {
    Word x = 0;
    Word y = 0;
    Word given = 0;
  };
  using Side = Word Sets::*;

  explicit AncestralSearch(const MixedGraph& graph) : ancestors_(graph), sets_(graph.size()) {}

  void clear() {
    for (const int node : ancestors_.visited()) sets_[node] = {};
    ancestors_.clear();
    named_count_ = 0;
  }

  /// The questions are added before any walk.
  void add(Side side, int node, Word lanes) {
    sets_[node].*side |= lanes;
    ancestors_.start(node, lanes);
    named_count_ = ancestors_.visited().size();
  }
  void add(const Question& question, Word lanes) {
    for (const int node : question.x) add(&Sets::x, node, lanes);
    for (const int node : question.y) add(&Sets::y, node, lanes);
    for (const int node : question.given) add(&Sets::given, node, lanes);
  }

  const Sets& sets(int node) const { return sets_[node]; }

  /// Walks from one side until the given nodes and `blocks(node)` stop it, and returns the lanes
  /// that reach the other side. Those go no further.
  template <class Blocks>
  Word connect(Reach<Word>& walk, Side from, Side to, const Blocks& blocks) {
    ancestors_.template follow<Step::kBackward>([](int) { return kAll; });
    walk.clear();
    for (std::size_t i = 0; i < named_count_; ++i) {
      const int node = ancestors_.visited()[i];
      walk.start(node, sets_[node].*from);
    }
    Word connected = 0;
    walk.spread(
        [&](int node, Mark in, Step step) -> Word {
          connected |= sets_[node].*to & walk.at(node);
          return ~connected & (is_collider(in, step) ? kAll : ~(sets_[node].given | blocks(node)));
        },
        [&](int node) { return ancestors_.at(node); });
    return connected;
  }

  /// The lanes in which x and y are d-connected.
  Word connect(Reach<Word>& walk) {
    return connect(walk, &Sets::x, &Sets::y, [](int) { return Word{0}; });
  }

 private:
  Reach<Word> ancestors_;
  std::vector<Sets> sets_;
  /// The nodes of the questions are the first that `ancestors_` has visited.
  std::size_t named_count_ = 0;
};

}  // namespace condep
