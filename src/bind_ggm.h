#pragma once

// Conversions that every binding of Gaussian graphs shares.

#include <cmath>
#include <vector>

#include "core/gaussian/fit/estimate.h"
#include "core/gaussian/search/prune.h"
#include "core/moments/moments.h"
#include "host.h"

namespace condep {

/// For what a singular sample leaves undefined.
inline double finite_or_na(double value) { return std::isfinite(value) ? value : NA_REAL; }

/// A copy of a `size` by `size` matrix.
Eigen::MatrixXd square_from(const Rcpp::NumericMatrix& matrix, Eigen::Index size);
/// NULL for an empty matrix.
SEXP wrap_matrix(const Eigen::MatrixXd& matrix, SEXP dimnames);

/// From a value of as_moments() in R.
Moments moments_from(const Rcpp::List& moments);

/// From a two-column integer matrix of 1-based nodes, each at most `size`.
std::vector<Pair> pairs_from(const Rcpp::IntegerMatrix& pairs, int size);
Rcpp::IntegerMatrix wrap_pairs(const std::vector<Pair>& pairs);

/// The graph of `edges`, or the complete one if that is NULL, less the pairs in `dropped`.
UndirectedGraph graph_from(SEXP edges, const Rcpp::IntegerMatrix& dropped, int size);

/// From the options that ggm_prune() stores in a fit's procedure.
PruneOptions prune_options_from(const Rcpp::List& options, int size);

/// What new_ggm() takes in R. `named` is the value of as_moments() that `moments` came from.
Rcpp::List wrap_estimate(const Estimate& estimate, const Moments& moments, const Sample& sample,
                         const Rcpp::List& named);

}  // namespace condep
