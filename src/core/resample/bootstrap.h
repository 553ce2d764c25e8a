#pragma once

// What a bootstrap of a Gaussian graph repeats. The values are partial correlations.

#include "core/gaussian/search/prune.h"
#include "core/gaussian/search/select.h"
#include "core/resample/replicate.h"

namespace condep {

MomentsProcedure fitting(UndirectedGraph graph);
MomentsProcedure pruning(PruneOptions options);
MomentsProcedure selecting(SelectOptions options);

}  // namespace condep
