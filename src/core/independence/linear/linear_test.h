#pragma once

#include "core/independence/result.h"
#include "core/independence/sample.h"
#include "core/support/control.h"

namespace condep {

/// The t test of a partial correlation. A category enters as its contrasts, which makes it the F
/// test of an analysis of covariance, or for two categories Pillai's test.
/// With weights or clusters, and for two numbers in a panel, the variance is a sandwich.
TestResult linear_test(const Cases& cases, Control& control);

}  // namespace condep
