#pragma once

#include <vector>

#include "core/gaussian/fit/estimate.h"
#include "core/moments/moments.h"

namespace condep {

struct PruneOptions {
  UndirectedGraph start;
  UndirectedGraph kept;  ///< edges of `start` that are never tried
  double alpha = 0.05;
  double max_pcor = 1;
  bool allow_isolated = true;
  bool rank_by_deviance = false;
  bool tests_against_start = true;
};

enum class Verdict { kAccepted, kWouldIsolate, kStepTestFailed, kModelTestFailed };

/// One edge that was tried. The deviances are NaN if it would have isolated a node.
struct PruneStep {
  Pair edge;
  Verdict verdict;
  double pcor;            ///< before the step
  double deviance;        ///< against the complete graph
  double start_deviance;  ///< against the starting graph
  double step_deviance;   ///< against the model before
};

struct Pruning {
  Estimate estimate;
  std::vector<PruneStep> steps;
};

/// Backward elimination: tries each edge once, the weakest first, and drops it unless the test
/// against the model before or the test against the start rejects. `sample` views `moments.cor`
/// and must not be singular.
Pruning prune(const Moments& moments, const Sample& sample, const PruneOptions& options,
              Control& control);

}  // namespace condep
