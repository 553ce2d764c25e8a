#pragma once

// Holding columns fixed that are no variables. Categories are taken out of every column first.
// Numbers are then correlated along with the variables, and taken out of the correlations.

#include <vector>

#include "core/data/table.h"
#include "core/linalg/eigen.h"
#include "core/moments/group_means.h"
#include "core/moments/moments.h"
#include "core/support/control.h"

namespace condep {

/// Takes the groups' means out of `values`, whose columns from `variables` on are given and have no
/// missing value. Each column keeps its mean. Drops the given ones that add nothing to those
/// before. Throws the Failure "determined", with the variables that vary in no group.
void remove_groups(Eigen::MatrixXd& values, Eigen::Index variables,
                   const std::vector<Grouping>& groupings, const double* mass, Control& control);

/// Takes `degrees` of freedom off the sample sizes. Throws the Failure "no_rows_left".
void spend_rows(double degrees, SampleMoments& moments);

/// Turns `moments` into those of the first `variables` columns given the others. Throws the Failure
/// "determined".
void condition_on_rest(Eigen::Index variables, SampleMoments& moments, Control& control);

}  // namespace condep
