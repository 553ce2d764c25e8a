#pragma once

#include <cstddef>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// Are `x` and `y` separated by `given`? The three sets must not overlap.
struct Question {
  NodeSet x;
  NodeSet y;
  NodeSet given;
};

/// d-separation; with bidirected edges, m-separation. `graph` has no undirected edge.
bool d_separated(const MixedGraph& graph, const Question& question);

/// Whether every path of undirected edges from x to y has a given node on it.
bool separated_undirected(const MixedGraph& graph, const Question& question);

/// Questions about single nodes. The given set of question i is
/// given[given_starts[i]..given_starts[i + 1]), with `always_given`.
struct PairQuestions {
  NodeSet x;
  NodeSet y;
  NodeSet given;
  std::vector<std::size_t> given_starts{0};
  NodeSet always_given;

  void reserve(std::size_t count) {
    x.reserve(count);
    y.reserve(count);
    given.reserve(3 * count);
    given_starts.reserve(count + 1);
  }
};

/// Writes 1 or 0 to `answers` for each question.
void d_separated_each(const MixedGraph& graph, const PairQuestions& questions, int* answers,
                      Control& control);

}  // namespace condep
