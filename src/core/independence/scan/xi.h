#pragma once

#include "core/data/ranked_column.h"

namespace condep {

/// Chatterjee's (2021) coefficient: how nearly `y` is a function of `x`. It is defined with ties in
/// x broken at random; this is its exact mean over the ways to break them. NaN if y is constant.
double xi_correlation(const RankedColumn& x, const RankedColumn& y);

}  // namespace condep
