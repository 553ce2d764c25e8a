#pragma once

#include <vector>

#include "core/independence/result.h"
#include "core/support/control.h"

namespace condep {

/// What linear_test() gives for complete numbers, from their correlation matrix alone. `cor` is
/// `size` by `size`. A statement has the positions of x, y and the given variables.
std::vector<TestResult> test_correlations(const double* cor, int size, double cases,
                                          const std::vector<std::vector<int>>& statements,
                                          Control& control);

}  // namespace condep
