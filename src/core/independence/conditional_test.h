#pragma once

#include "core/independence/result.h"
#include "core/independence/variable.h"
#include "core/support/control.h"

namespace condep {

/// The nonlinear test given confounders. It has the components of `rank_test()`, on features that
/// a `ConfounderModel` has freed of the confounders. Each is judged by the spread of its own
/// products, as in Shah and Peters' (2020) generalised covariance measure, since the noise of both
/// variables may change with the confounders. If only one variable is a category, it is `x`. No
/// variable is constant.
TestResult conditional_test(const Variable& x, const Variable& y, const Variables& given,
                            Control& control);

}  // namespace condep
