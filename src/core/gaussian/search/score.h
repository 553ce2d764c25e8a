#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "core/gaussian/fit/estimate.h"
#include "core/gaussian/search/move.h"
#include "core/moments/sample_size.h"

namespace condep {

/// With too few rows the score falls without bound as the graph fills. It stays far from that if
/// every edge, when it was added, had an end with more than so many rows for each neighbour.
constexpr double kRowsPerNeighbour = 3;

enum class ScoreKind { kAdaptive, kBic, kEbic, kAic };

/// The kind that the argument `score` names.
ScoreKind score_kind(const std::string& name);

/// The default gamma of the adaptive score, and its price for edge number `edges`.
double adaptive_gamma(double n, double pairs);
double adaptive_price(double n, double pairs, double gamma, std::size_t edges);

/// rows * log det W + penalty(edges), which a search lowers. Where pairs differ in their effective
/// sample size, each edge is judged with its own.
class Score {
 public:
  /// `moments` must outlive this. Without `gamma`, the default of `kind` is used.
  Score(const Moments& moments, ScoreKind kind, std::optional<double> gamma);

  double n() const { return moments_.n; }
  double gamma() const { return gamma_; }

  /// What turns a change in log det W from this pair's edge into a chi-square statistic.
  double rows(Pair pair) const {
    return std::max(pair_size(moments_, pair) - spent_rows_, kNoRows);
  }
  bool has_pair_sizes() const { return moments_.pair_n.size() > 0; }
  double most_rows() const { return most_rows_; }

  /// penalty(edges) - penalty(edges - 1).
  double price(std::size_t edges) const;

  /// On a graph of `edges` edges, the move improves the score if it changes log det W by less than
  /// this. It is negative for an addition.
  double allowance(Move move, std::size_t edges) const;

  /// The score over the rows, for comparing graphs.
  double per_row(const Estimate& estimate) const;

 private:
  // So few that no edge pays its price, and no division by zero.
  static constexpr double kNoRows = 1e-6;

  const Moments& moments_;
  ScoreKind kind_;
  double pairs_;
  double gamma_;
  double spent_rows_;
  double most_rows_;
};

}  // namespace condep
