#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/support/control.h"
#include "core/support/parallel.h"

// Puts the columns of a scan in order, in place. For the ten million pairs of 4,500 genes, R's
// order() and p.adjust() take seconds in which no interrupt is seen, and copy every column.

namespace condep {

/// Positions from the strongest value to the weakest, or with `by_size` from the largest absolute
/// value. Strengths that agree to nine decimals keep their order, and NaN goes last, as if it
/// were -1000.
std::vector<int> strongest_first(const double* values, std::size_t count, bool by_size,
                                 Control& control);

constexpr std::size_t kBlockRows = 1 << 16;
inline std::size_t blocks_of(std::size_t rows) { return (rows + kBlockRows - 1) / kBlockRows; }

/// Calls `body` for each of 0..count-1, and checks for a stop after each block of rows. A block has
/// one thread, which unless `threaded` is the calling one.
template <class Body>
void for_each_row(std::size_t count, Control& control, const Body& body, bool threaded = true) {
  constexpr double kNanosecondsPerRow = 5;
  const double work = threaded ? kNanosecondsPerRow * static_cast<double>(count) : 0;
  const int workers = control.workers(blocks_of(count), work);
  parallel_for(control, blocks_of(count), workers, [&](std::size_t block, int) {
    const std::size_t end = std::min((block + 1) * kBlockRows, count);
    for (std::size_t row = block * kBlockRows; row < end; ++row) body(row);
  });
}

/// Makes values[i] what was values[positions[i]]. `scratch` is as long, and holds any `Value`.
template <class Value>
void reorder(Value* values, const std::vector<int>& positions, std::vector<double>& scratch,
             Control& control) {
  for_each_row(positions.size(), control, [&](std::size_t row) { scratch[row] = values[row]; });
  for_each_row(positions.size(), control,
               [&](std::size_t row) { values[row] = static_cast<Value>(scratch[positions[row]]); });
}

/// No finite sample rules chance out, so a p-value too small for a double is not rounded to 0.
double p_from_log(double log_p);

/// Benjamini and Hochberg's adjustment of p-values in ascending order, with any NaN last.
void adjust_false_discoveries(const double* p_values, std::size_t count, double* adjusted);

}  // namespace condep
