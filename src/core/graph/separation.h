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

  struct End {
    int node;
    Word lanes;
  };
  using Ends = std::vector<End>;

  explicit AncestralSearch(const MixedGraph& graph) : ancestors_(graph), given_(graph.size()) {}

  void clear() {
    for (const int node : ancestors_.visited()) given_[node] = 0;
    ancestors_.clear();
    x_.clear();
    y_.clear();
  }

  void add_x(int node, Word lanes) { add_end(x_, node, lanes); }
  void add_y(int node, Word lanes) { add_end(y_, node, lanes); }
  void add_given(int node, Word lanes) {
    given_[node] |= lanes;
    ancestors_.start(node, lanes);
  }
  void add(const Question& question, Word lanes) {
    for (const int node : question.x) add_x(node, lanes);
    for (const int node : question.y) add_y(node, lanes);
    for (const int node : question.given) add_given(node, lanes);
  }

  const Ends& x() const { return x_; }
  const Ends& y() const { return y_; }
  Word given(int node) const { return given_[node]; }

  /// Walks from `from` until the given nodes and `blocks(node)` stop it, and returns the lanes
  /// that reach `to`.
  template <class Blocks>
  Word connect(Reach<Word>& walk, const Ends& from, const Ends& to, const Blocks& blocks) {
    ancestors_.template follow<Step::kBackward>([](int) { return kAll; });
    walk.clear();
    for (const End& end : from) walk.start(end.node, end.lanes);
    walk.spread(
        [&](int node, Mark in, Step step) -> Word {
          return is_collider(in, step) ? kAll : ~(given_[node] | blocks(node));
        },
        [&](int node) { return ancestors_.at(node); });
    Word connected = 0;
    for (const End& end : to) connected |= walk.at(end.node) & end.lanes;
    return connected;
  }

  /// The lanes in which x and y are d-connected.
  Word connect(Reach<Word>& walk) {
    return connect(walk, x_, y_, [](int) { return Word{0}; });
  }

 private:
  void add_end(Ends& ends, int node, Word lanes) {
    ends.push_back({node, lanes});
    ancestors_.start(node, lanes);
  }

  Reach<Word> ancestors_;
  std::vector<Word> given_;
  Ends x_;
  Ends y_;
};

}  // namespace condep
