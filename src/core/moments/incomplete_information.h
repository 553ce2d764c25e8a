#pragma once

// How much incomplete rows tell about a normal model. `expected` is their expectation under it.

#include <optional>

#include "core/linalg/eigen.h"
#include "core/moments/incomplete.h"
#include "core/support/control.h"

namespace condep {

/// For each variable, the share of the information on its regression on the rest that is observed:
/// its residual variance among the conditional means, over that in the model. Nothing if the model
/// has no covariance, or some combination of the variables is never observed.
std::optional<Eigen::VectorXd> observed_information(const NormalModel& model,
                                                    const Expectation& expected, Control& control);

/// The information on each partial correlation, in complete rows: the product of the two variables'
/// shares of information, times how far their gaps coincide. This is close to the exact value from
/// the inverse of the information matrix, which has p^4 / 4 entries.
Eigen::MatrixXd effective_rows(const IncompleteRows& rows, const NormalModel& model,
                               const Expectation& expected, Control& control);

}  // namespace condep
