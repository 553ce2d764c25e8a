#pragma once

#include <cstddef>
#include <vector>

#include "core/graph/paths.h"
#include "core/support/control.h"

namespace condep {

/// What each path of an undirected graph adds to the covariance of its ends (Jones and West 2005).
/// `covariance` and its inverse `precision` are whole matrices of `size` rows.
std::vector<double> path_weights(const std::vector<Path>& paths, const double* covariance,
                                 const double* precision, std::size_t size, Control& control);

}  // namespace condep
