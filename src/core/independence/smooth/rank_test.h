#pragma once

#include "core/independence/result.h"
#include "core/regression/variable.h"

namespace condep {

/// The nonlinear test without confounders: a smooth test on ranks (after Kallenberg and Ledwina
/// 1999) whose components are combined by `StrongestEvidence`. `y` is not a category.
TestResult rank_test(const Variable& x, const Variable& y);

}  // namespace condep
