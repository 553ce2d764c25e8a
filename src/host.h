#pragma once

// The seam between R and the core: the only code that calls into R.

#include <algorithm>
#include <functional>
#include <iterator>

#include "core/data/table.h"
#include "core/support/control.h"
#include "r_values.h"

namespace condep {

/// Runs `job` with the threads and progress bar of `control`, a value of run_control() in R.
/// A Failure comes back as a list of class condep_failure, with `kind` and 1-based `indices`.
SEXP run(SEXP control, const std::function<SEXP(Control&)>& job);

/// An R vector whose values are not set yet. Where R has no memory for it, this throws
/// std::bad_alloc; R's own error would skip the destructors and leak what the job holds.
SEXP allocate_vector(SEXPTYPE type, std::size_t length);

template <int Type>
Rcpp::Vector<Type> new_vector(std::size_t length) {
  return Rcpp::Vector<Type>(Shield(allocate_vector(Type, length)));
}

template <int Type>
Rcpp::Matrix<Type> new_matrix(std::size_t rows, std::size_t columns) {
  Rcpp::Vector<Type> values = new_vector<Type>(rows * columns);
  values.attr("dim") = Rcpp::Dimension(rows, columns);
  return Rcpp::Matrix<Type>(SEXP{values});
}

/// A copy of any range of numbers.
template <int Type, class Range>
Rcpp::Vector<Type> to_vector(const Range& values) {
  Rcpp::Vector<Type> copy = new_vector<Type>(std::size(values));
  std::copy(std::begin(values), std::end(values), copy.begin());
  return copy;
}

/// Views a value of as_table() in R, which must outlive the view.
Table table_view(SEXP table);
/// The same for its given columns, of which there may be none.
Table given_view(SEXP table);

/// The same, without making doubles of the columns that are stored as integer codes.
Table coded_table_view(SEXP table);

}  // namespace condep
