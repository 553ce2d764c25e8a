#pragma once

// Rows in time order. Everything here needs `roles.steps`.

#include <cstddef>
#include <vector>

#include "core/data/table.h"

namespace condep {

/// For each row the value `lag` times earlier in its series; NaN where there is no such row.
std::vector<double> lagged_values(const double* values, std::size_t rows, const Roles& roles,
                                  int lag);

/// The first row of each series, and then `rows`. A series is a cluster, or else the whole table.
std::vector<std::size_t> series_starts(std::size_t rows, const Roles& roles);

/// Takes from each value the mean of its series. NaN stays, and is left out of the mean. `weights`
/// may be null; a series whose weights are all 0 is left as it is.
///
/// For a regression, centre each column over just the rows that it uses. In series of T rows the
/// slope on a lagged outcome is then still too low by about (1 + slope) / T (Nickell 1981).
void center_series(double* values, const std::vector<std::size_t>& starts,
                   const double* weights = nullptr);

}  // namespace condep
