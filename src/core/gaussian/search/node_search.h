#pragma once

#include <vector>

#include "core/gaussian/search/select.h"

namespace condep {

/// Adds and drops edges on the pseudo-likelihood (Besag 1975), which needs no fit of the graph: an
/// edge's statistic is a weighted mean of those in the regressions of its two ends on their
/// neighbours. Returns the moves from `options.kept`, of which the first and the last join
/// components.
std::vector<Move> search_by_node(const Sample& sample, const Score& score,
                                 const SelectOptions& options, Progress& progress,
                                 Control& control);

}  // namespace condep
