#pragma once

// The seam between R and the core: the only code that polls interrupts and reports progress.

#include <Rcpp/Lightest>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <utility>

#include "core/support/control.h"
#include "core/support/table.h"

namespace condep {

/// Runs `job` with the threads and progress bar of `control`, a value of run_control() in R.
/// A Failure comes back as a list of class condep_failure, with `kind` and 1-based `indices`.
SEXP run(SEXP control, const std::function<SEXP(Control&)>& job);

/// For a stored result whose parts do not fit together. run() turns this into an R error.
[[noreturn]] void fail_damaged_result();

/// R has one missing value for users to test for, and it is not NaN.
inline double nan_to_na(double value) { return std::isnan(value) ? NA_REAL : value; }

/// Views a value of as_table() in R, which must outlive the view.
Table table_view(SEXP table);

/// The same, without making doubles of the columns that are stored as integer codes.
Table coded_table_view(SEXP table);

/// The element `name` of a list. One that lacks it is damaged.
SEXP field(SEXP list, const char* name);

/// A named list, in a fraction of the time of Rcpp::List::create().
SEXP named_list(std::initializer_list<std::pair<const char*, Rcpp::RObject>> fields);

}  // namespace condep
