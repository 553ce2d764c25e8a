#pragma once

// Regression on categories with any number of levels, without a column for each.

#include <cstddef>
#include <vector>

#include "core/support/control.h"

namespace condep {

/// The level of each row, from 0. Not every level need occur.
using Grouping = std::vector<int>;

/// From a table's column of categories, none of them missing.
Grouping grouping_of(const double* codes, std::size_t rows);

/// Replaces `values` by their residuals from the weighted least-squares fit of a mean for each
/// level of every grouping, by conjugate gradients. NaN stays and takes no part. `mass` may be
/// null, and may have zeros.
void remove_group_means(double* values, const std::vector<Grouping>& groupings, const double* mass,
                        Control& control);

/// The degrees of freedom that this uses, besides the one of the overall mean. Exact for one or two
/// groupings, and never too few for more.
double group_degrees(const std::vector<Grouping>& groupings);

}  // namespace condep
