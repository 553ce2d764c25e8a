#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/gaussian/fit/tracked_fit.h"
#include "core/moments/moments.h"

namespace condep {

/// Finds the weakest of some edges of a fit. The fit may be rough: it is refined only until the
/// choice is the one that the exact fit would give. Within 1e-9 edges tie, and the first wins.
class EdgeRanking {
 public:
  /// Only edges with |partial correlation| <= `max_pcor` count. `trial` is scratch space.
  EdgeRanking(const Moments& moments, double max_pcor, TrackedFit& fit, TrackedFit& trial,
              Control& control);

  /// The position in `edges` of the smallest |partial correlation|.
  std::optional<std::size_t> by_partial_cor(const std::vector<Pair>& edges);

  /// The position in `edges` of the smallest rise in deviance, from trials to `tolerance`.
  std::optional<std::size_t> by_deviance(const std::vector<Pair>& edges, double tolerance);

 private:
  struct Choice {
    std::optional<std::size_t> position;
    double margin;  ///< how far the next best is behind
  };

  double score_partial_cors(const std::vector<Pair>& edges);
  void score_deviances(const std::vector<Pair>& edges, double tolerance);
  double node_bound(int node, int other);
  Choice lowest_score() const;

  const Moments& moments_;
  double max_pcor_;
  TrackedFit& fit_;
  TrackedFit& trial_;
  Control& control_;
  NodeRegression regression_;
  std::vector<double> scores_;  // infinite for an edge that is out of the running
  std::vector<double> scales_;
  std::vector<std::vector<double>> drop_costs_;
};

/// A bound on the error in log det W of a fit to `tolerance`.
double log_det_error(int size, double tolerance);

}  // namespace condep
