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

/// The `sparse_pair_n` of Spearman's correlation. `scores` are the standardised ranks behind
/// `moments`, whose own `sparse_pair_n`, from missing values, is allowed for.
Eigen::MatrixXd spearman_pair_n(const Eigen::MatrixXd& scores, const SampleMoments& moments,
                                Control& control);

/// The `pair_n` that goes with the `sparse_pair_n` of a product-moment correlation.
Eigen::MatrixXd given_all_others(const Eigen::MatrixXd& sparse_pair_n, double n);

/// Sets both `pair_n` and `sparse_pair_n`.
void set_latent_pair_n(const LatentCorrelations& latent, SampleMoments& moments, Control& control);

}  // namespace condep
