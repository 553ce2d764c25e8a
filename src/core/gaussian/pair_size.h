#pragma once

// Effective sample sizes for correlations that are less precise than Pearson's on Gaussian data.
//
// A partial correlation is the correlation of two residuals. Its variance is estimated from the
// rows and set against the (1 - pcor^2)^2 / n of Gaussian data. Each residual comes from a
// regression on a few neighbours, which is stable and exists with more variables than rows.

#include <Eigen/Core>

#include "core/gaussian/moments.h"
#include "core/gaussian/polychoric.h"
#include "core/support/control.h"

namespace condep {

/// `scores` are the standardised ranks behind `moments`, whose own `pair_n` is allowed for.
Eigen::MatrixXd spearman_pair_n(const Eigen::MatrixXd& scores, const Moments& moments,
                                Control& control);

Eigen::MatrixXd latent_pair_n(const LatentCorrelations& latent, const Moments& moments,
                              Control& control);

}  // namespace condep
