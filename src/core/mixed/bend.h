#pragma once

#include <optional>
#include <vector>

#include "core/mixed/node_model.h"

namespace condep {

/// Where a number's curve may turn: its least and greatest values, and quantiles between.
std::vector<double> bend_knots(const Tally& tally);

/// The values along the rising broken line that makes them likeliest as a normal linear regression
/// on the predictors: the idea of Box and Cox (1964), with the splines of Ramsay (1988). Nothing if
/// a straight line does about as well. `weights` are from usable_counts().
std::optional<std::vector<double>> bend(const double* values, const std::vector<double>& knots,
                                        const MixedPredictors& predictors,
                                        const std::vector<double>& weights, Control& control);

/// The normal scores of the mid-ranks of `rows` values.
std::vector<double> tied_normal_scores(const double* values, std::size_t rows, const Tally& tally);

}  // namespace condep
