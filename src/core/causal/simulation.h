#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// Fills a column for each node with draws from a linear Gaussian model: a node is its parents
/// times their edges' `coefficients`, plus standard normal noise. A bidirected edge is a hidden
/// common cause, and its coefficient is the covariance that it adds.
void simulate_linear(const std::vector<Edge>& edges, const double* coefficients,
                     const std::vector<double*>& columns, std::size_t rows, std::uint64_t seed,
                     Control& control);

}  // namespace condep
