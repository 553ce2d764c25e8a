#pragma once

#include <optional>
#include <vector>

#include "core/gaussian/search/score.h"
#include "core/gaussian/search/select.h"

namespace condep {

/// Sets of moves that may improve the score together though none does alone, the most promising
/// first. Each starts with a close call and goes on with the best move left, uphill too, as in
/// Kernighan and Lin (1970). They are judged by a QuadraticModel, so only a refit can confirm one.
std::vector<std::vector<Move>> propose_exchanges(const Sample& sample, const Score& score,
                                                 const SelectOptions& options,
                                                 const Estimate& estimate, Control& control);

}  // namespace condep
