#pragma once

#include "core/independence/result.h"
#include "core/regression/variable.h"
#include "core/support/control.h"

namespace condep {

/// The t test of a partial correlation. A category enters as its contrasts, which makes it the F
/// test of an analysis of covariance, or for two categories Pillai's test.
TestResult linear_test(const Variable& x, const Variable& y, const Variables& given,
                       Control& control);

}  // namespace condep
