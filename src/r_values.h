#pragma once

// R's vectors and lists, for every binding.

#include <Rcpp/Lightest>
#include <cmath>
#include <initializer_list>
#include <utility>
#include <vector>

namespace condep {

using Shield = Rcpp::Shield<SEXP>;

/// For a stored result whose parts do not fit together. run() turns this into an R error.
[[noreturn]] void fail_damaged_result();

/// R has one missing value for users to test for, and it is not NaN.
inline double nan_to_na(double value) { return std::isnan(value) ? NA_REAL : value; }

/// The element `name` of a list. One that lacks it is damaged.
SEXP field(SEXP list, const char* name);
SEXP field_or_null(SEXP list, const char* name);

SEXP named_list(std::initializer_list<std::pair<const char*, Rcpp::RObject>> fields);

/// NaN becomes NA.
SEXP named_numbers(std::initializer_list<std::pair<const char*, double>> values);

/// Indices as an integer vector that counts from 1.
Rcpp::IntegerVector wrap_positions(const std::vector<int>& indices);

}  // namespace condep
