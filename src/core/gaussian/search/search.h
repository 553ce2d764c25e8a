#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <utility>
#include <vector>

#include "core/gaussian/search/move_screen.h"
#include "core/gaussian/search/move_trial.h"
#include "core/gaussian/search/select.h"

namespace condep {

/// A stepwise search from one start. A refit for every trial would be far too slow, so descend()
/// makes the plain moves in batches on rough fits, and finish() decides the close calls exactly.
class Search {
 public:
  /// Every argument but `start` must outlive the search.
  Search(const Sample& sample, const Score& score, const SelectOptions& options,
         UndirectedGraph start, Control& control);

  /// Makes the plain moves. The estimate is then a rough one.
  void descend(Progress& progress);

  /// Makes several moves at once for as long as that improves the score.
  void exchange_edges(Progress& progress);

  /// Goes on until no single move improves the score. Unless `must_prove`, it gives up on
  /// additions, the unlikely ones first, when failed ones have cost a few times the descent.
  Selection finish(bool must_prove, Progress& progress) &&;

  const Estimate& estimate() const { return selection_.estimate; }

 private:
  std::vector<Candidate> candidates(double least_share, int most_tries, std::size_t most);
  bool allowed(Move move, int most_tries) const;

  std::vector<Candidate> next_batch(std::size_t most_moves);
  bool seems_to_improve(const Candidate& candidate, std::size_t edges);
  double try_batch(const std::vector<Candidate>& batch);

  bool try_exchange(const std::vector<Move>& moves);

  bool make_exact_moves(bool must_prove, Progress& progress);
  bool try_exactly(Move move);
  std::size_t visits() const;

  double rough_tolerance() const;
  void refine_estimate(double tolerance = kExactTolerance);
  bool refit_next(const std::vector<Move>& moves, double tolerance);
  double rise() const { return next_.log_det - estimate().log_det; }
  void settle_near(std::initializer_list<double> limits);
  void accept(const std::vector<Move>& moves);
  int& tries(Pair pair) { return tries_[{pair.from, pair.to}]; }

  const Sample& sample_;
  const Score& score_;
  const SelectOptions& options_;
  Control& control_;
  std::size_t size_;
  double most_degree_;
  MoveScreen screen_;
  MoveTrial trial_;
  Selection selection_;
  Estimate next_;                             // after the moves that are being tried
  std::map<std::pair<int, int>, int> tries_;  // how often each pair has moved
  std::size_t refits_ = 0;                    // for close calls
  std::size_t visits_in_vain_ = 0;
  bool all_fitted_ = true;  // rounding kept no move from being judged
};

}  // namespace condep
