#pragma once

// R's lists, strings and functions, through its own API. Rcpp's classes would cost more than many
// a small job does.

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

/// The element of a list whose name is the ASCII string `name`.
SEXP element_of(SEXP list, SEXP name, SEXP otherwise = R_NilValue);

/// The element `name` of a list. One that lacks it is damaged.
SEXP field(SEXP list, const char* name);

SEXP named_list(std::initializer_list<std::pair<const char*, Rcpp::RObject>> fields);

/// NaN becomes NA.
SEXP named_numbers(std::initializer_list<std::pair<const char*, double>> values);

/// Indices as an integer vector that counts from 1.
Rcpp::IntegerVector wrap_positions(const std::vector<int>& indices);

/// Of a data frame or a matrix. NULL if it has none.
SEXP given_column_names(SEXP data);

/// False for NA.
bool is_ascii(SEXP string);

/// A character vector that lasts until R ends, and that R copies before changing.
SEXP constant(std::initializer_list<const char*> words);

/// Calls a function of the package. The arguments are protected already.
SEXP call_r(const char* function, std::initializer_list<SEXP> arguments);

/// Whether `x` holds doubles or integers, with no class and no dimensions.
inline bool is_plain_numbers(SEXP x) {
  return (TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP) && !Rf_isObject(x) && !Rf_isArray(x);
}

}  // namespace condep
