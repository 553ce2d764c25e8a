#pragma once

// Conversions that fits and their resamples share.

#include <vector>

#include "core/gaussian/search/prune.h"
#include "core/gaussian/search/select.h"
#include "host.h"

namespace condep {

Eigen::Map<const Eigen::MatrixXd> square_view(const Rcpp::NumericMatrix& square);

/// A copy of a `size` by `size` matrix.
Eigen::MatrixXd square_from(const Rcpp::NumericMatrix& matrix, Eigen::Index size, Control& control);

/// NULL for an empty matrix. Naming it in R would copy it.
Rcpp::RObject wrap_matrix(const Eigen::MatrixXd& values, SEXP dimnames, Control& control);

/// From a value of as_moments() in R.
Moments moments_from(const Rcpp::List& moments, Control& control);

/// From a two-column integer matrix of 1-based nodes, each at most `size`.
std::vector<Pair> pairs_from(const Rcpp::IntegerMatrix& pairs, int size);
Rcpp::IntegerMatrix wrap_pairs(const std::vector<Pair>& pairs);

/// From the `procedure` that a fit stores.
PruneOptions prune_options_from(const Rcpp::List& procedure, int size);
SelectOptions select_options_from(const Rcpp::List& procedure, int size);

/// One field of each item, as an R vector.
template <int Type, class Item, class Field>
Rcpp::Vector<Type> column_of(const std::vector<Item>& items, const Field& field) {
  Rcpp::Vector<Type> column = new_vector<Type>(items.size());
  std::transform(items.begin(), items.end(), column.begin(),
                 [&](const Item& item) { return std::invoke(field, item); });
  return column;
}

}  // namespace condep
