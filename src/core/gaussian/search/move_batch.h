#pragma once

#include <cstddef>
#include <vector>

#include "core/gaussian/fit/estimate.h"
#include "core/gaussian/search/move.h"

namespace condep {

/// Moves that are far enough apart to be made together, with one refit for them all. Offer the
/// most promising first. A move then gets in only if it is among the best few at both its ends,
/// so a batch is close to what a search that refits after every move would do next.
class MoveBatch {
 public:
  explicit MoveBatch(const Estimate& estimate);

  bool has_room(Move move) const;
  void take(const Candidate& candidate);
  /// The move waits for a later batch, and so do the worse ones at its ends.
  void defer(Move move);

  const std::vector<Candidate>& taken() const { return taken_; }
  /// The number of edges after the moves.
  std::size_t edge_count() const { return edge_count_; }

 private:
  const Estimate& estimate_;
  std::vector<Candidate> taken_;
  UndirectedGraph moved_;
  std::vector<int> room_;
  std::size_t edge_count_;
};

}  // namespace condep
