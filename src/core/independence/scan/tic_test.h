#pragma once

#include <cstdint>

#include "core/data/table.h"
#include "core/support/control.h"

namespace condep {

struct PermutationResult {
  int rows;
  /// NaN if the rows are too few or a column is constant.
  double statistic;
  /// How many permutations gave a statistic at least as large.
  int as_large;
};

/// Compares the total information coefficient TIC_e (Reshef and others 2016) of a table's two
/// columns with its values when the second is shuffled.
PermutationResult tic_test(const Table& table, int permutations, std::uint64_t seed,
                           Control& control);

}  // namespace condep
