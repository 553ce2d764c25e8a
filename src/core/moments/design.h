#pragma once

// Effective sample sizes for rows with sampling weights or in clusters.
//
// A partial correlation rho is the correlation of two residuals a and b of unit variance, and a row
// adds its mass times u = a b - rho (a^2 + b^2) / 2 to its error. The variance is the sum of squares
// of each cluster's, or case's, total: the sandwich estimator. Each square is divided by 1 less the
// unit's leverage, after Bell and McCaffrey (2002), and the reference is Student's t (Cameron and
// Miller 2015). bench/studies/weights-and-clusters.R checks the error rates.

#include "core/data/table.h"
#include "core/moments/moments.h"
#include "core/support/control.h"

namespace condep {

/// Changes `pair_n` and `sparse_pair_n` from those of independent rows, and sets `design_df`.
/// `table` holds the numbers that were correlated, and `mass` is its case_mass(). `crossing` is the
/// degrees of freedom spent on the means of groups that do not lie within clusters.
void allow_for_design(const Table& table, const double* mass, double crossing,
                      SampleMoments& moments, Control& control);

}  // namespace condep
