#pragma once

#include "core/independence/discrete/cells.h"
#include "core/independence/result.h"
#include "core/support/control.h"

namespace condep {

/// The likelihood-ratio test of x by y within the strata. G is referred to a chi-square with the
/// moments that it has for these margins.
/// With several strata, most of the level goes to `common_association_test()`, which keeps its
/// power when they are sparse.
TestResult discrete_test(const Cells& table, Control& control);

}  // namespace condep
