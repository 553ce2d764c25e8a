#pragma once

// Effective sample sizes for correlations that tell less than those of complete Gaussian data.
//
// A partial correlation is the correlation of two residuals. Its variance is estimated from the
// rows and set against the (1 - pcor^2)^2 / n of Gaussian data. Each residual comes from a
// regression on a few neighbours, which is stable and exists with more variables than rows.

#include "core/linalg/eigen.h"
#include "core/moments/moments.h"
#include "core/moments/polychoric.h"
#include "core/support/control.h"

namespace condep {

/// Each column of weights turns the variables into one's residual, given a few neighbours.
Eigen::MatrixXd neighbour_weights(const Moments& moments, Control& control);

/// About what the default score of a search charges for the first edge.
double first_edge_price(double n, double variables);

/// Raises the sizes from EM to what the observed `scores` are sure to tell: one row for a pair that
/// shares one, and in a search as much as if the missing values were noise.
void raise_to_least_sizes(const Eigen::MatrixXd& scores, const double* mass, SampleMoments& moments,
                          Control& control);

/// Lowers `pair_n` and `sparse_pair_n`, which allow for missing values or are empty, to what they
/// are for Spearman's correlation.
void allow_for_ranks(SampleMoments& moments, Control& control);

/// Corrects large-sample sizes for the rows that go into holding the other variables fixed.
Eigen::MatrixXd given_all_others(const Eigen::MatrixXd& pair_n, double n);

/// Sets both `pair_n` and `sparse_pair_n`, from each row's influence on the residuals' correlation.
/// A pair that shares a row keeps at least one.
void set_latent_pair_n(const LatentCorrelations& latent, SampleMoments& moments, Control& control);

}  // namespace condep
