#pragma once

#include <cstddef>
#include <vector>

#include "core/graph/undirected.h"
#include "core/moments/moments.h"

namespace condep {

/// The sample size behind a test of this pair's edge: n, or less for data that tell less.
inline double pair_size(const Moments& moments, Pair pair) {
  return moments.pair_n.size() == 0 ? moments.n : moments.pair_n(pair.to, pair.from);
}

/// The sample size behind a test of several gaps at once. Each gap adds n / pair_size to the mean
/// of the plain deviance, so the harmonic mean of the pair sizes restores a mean of one per gap.
class GapsSize {
 public:
  explicit GapsSize(const Moments& moments) : moments_(&moments) {}
  /// For all the gaps of `graph`.
  GapsSize(const Moments& moments, const UndirectedGraph& graph) : moments_(&moments) {
    if (moments.pair_n.size() == 0) return;
    for (const Pair& gap : graph.complement().edges()) *this = with(gap);
  }

  GapsSize with(Pair gap) const {
    GapsSize more = *this;
    if (pair_size(*moments_, gap) == 0) return more;  // never observed together
    ++more.gaps_;
    more.inverse_sum_ += 1 / pair_size(*moments_, gap);
    return more;
  }
  double n() const {
    return gaps_ == 0 || moments_->pair_n.size() == 0 ? moments_->n : gaps_ / inverse_sum_;
  }

 private:
  const Moments* moments_;
  double gaps_ = 0;
  double inverse_sum_ = 0;
};

}  // namespace condep
