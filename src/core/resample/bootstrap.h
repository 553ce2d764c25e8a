#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/gaussian/search/prune.h"
#include "core/gaussian/search/select.h"
#include "core/resample/resample.h"

namespace condep {

/// What turns moments into a fitted graph, from any thread. Throws a Failure if it cannot.
using Procedure = std::function<Estimate(SampleMoments, Control&)>;

Procedure fitting(UndirectedGraph graph);
Procedure pruning(PruneOptions options);
Procedure selecting(SelectOptions options);

/// The graph from one resample.
struct Replicate {
  std::vector<Pair> edges;
  std::vector<double> partial_cors;
  std::string failure;  ///< its kind, or empty
};

/// Applies `procedure` to the resamples `first` to `first + count - 1`. Each depends on `seed` and
/// its number alone, so not on how the resamples are shared among threads or calls.
std::vector<Replicate> bootstrap(const Resampler& resampler, const Procedure& procedure,
                                 std::uint64_t seed, std::size_t first, std::size_t count,
                                 Control& control);

}  // namespace condep
