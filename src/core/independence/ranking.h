#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/support/control.h"

// Puts the columns of a result in order, in place: a scan can have tens of millions of rows.

namespace condep {

/// Positions from the strongest value to the weakest, or with `by_size` from the largest absolute
/// value. Strengths that agree to nine decimals keep their order, and NaN goes last.
std::vector<int> strongest_first(const double* values, std::size_t count, bool by_size,
                                 Control& control);

/// Calls `body` for each of 0..count-1, and checks for a stop now and then.
template <class Body>
void for_each_row(std::size_t count, Control& control, const Body& body) {
  constexpr std::size_t kRowsBetweenChecks = 1 << 16;
  for (std::size_t first = 0; first < count; first += kRowsBetweenChecks) {
    const std::size_t end = std::min(first + kRowsBetweenChecks, count);
    for (std::size_t row = first; row < end; ++row) body(row);
    control.check();
  }
}

/// Makes values[i] what was values[positions[i]].
template <class Value>
void reorder(Value* values, const std::vector<int>& positions, Control& control) {
  const std::vector<Value> before(values, values + positions.size());
  for_each_row(positions.size(), control,
               [&](std::size_t row) { values[row] = before[positions[row]]; });
}

/// No finite sample rules chance out, so a p-value too small for a double is not rounded to 0.
double p_from_log(double log_p);

/// Benjamini and Hochberg's adjustment of p-values in ascending order, with any NaN last.
void adjust_false_discoveries(const double* p_values, std::size_t count, double* adjusted);

}  // namespace condep
