#pragma once

#include "core/regression/variable.h"

namespace condep {

/// The distance correlation of Szekely, Rizzo and Bakirov (2007), in n log n time by the partial
/// sums of Huo and Szekely (2016). Both are complete numbers; 0 if either is constant.
double distance_correlation(const Variable& x, const Variable& y);

}  // namespace condep
