// A data frame or a matrix as a table. R words every error, and converts the columns that are not
// plain numbers; see R/input-table.R.

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "bind_column.h"
#include "core/linalg/kernels.h"
#include "host.h"

using namespace condep;

namespace {

/// Whether these are distinct names in ASCII, which need no closer look.
bool are_plain_names(SEXP names) {
  if (TYPEOF(names) != STRSXP || Rf_isObject(names)) return false;
  for (R_xlen_t j = 0; j < XLENGTH(names); ++j) {
    const SEXP name = STRING_ELT(names, j);
    if (!is_ascii(name) || LENGTH(name) == 0) return false;
  }
  return Rf_isNull(Rf_getAttrib(names, R_NamesSymbol)) && Rf_any_duplicated(names, FALSE) == 0;
}

struct Shape {
  int rows = 0;
  int columns = 0;
};

/// Zeros for what is neither a data frame nor a matrix.
Shape shape_of(SEXP data) {
  if (TYPEOF(data) == VECSXP && Rf_inherits(data, "data.frame")) {
    return {Rf_length(Rf_getAttrib(data, R_RowNamesSymbol)), Rf_length(data)};
  }
  return Rf_isMatrix(data) ? Shape{Rf_nrows(data), Rf_ncols(data)} : Shape{};
}

/// A list of doubles, with the kind of each put into `kinds`.
SEXP read_columns(SEXP vectors, SEXP names, SEXP kinds, bool categories, SEXP arg, SEXP call) {
  if (!is_plain_numbers(VECTOR_ELT(vectors, 0))) {
    call_r("check_fields_were_split", {vectors, arg, call});
  }
  const Shield values(Rf_allocVector(VECSXP, XLENGTH(names)));
  for (R_xlen_t j = 0; j < XLENGTH(names); ++j) {
    SET_VECTOR_ELT(values, j, VECTOR_ELT(vectors, j));
    const SEXP vector = VECTOR_ELT(values, j);
    if (!is_plain_numbers(vector) || !Rf_isNull(Rf_getAttrib(vector, R_NamesSymbol))) {
      const Shield name(Rf_ScalarString(STRING_ELT(names, j)));
      const Shield column(convert_column(vector, name, categories, call));
      SET_VECTOR_ELT(values, j, field(column, "values"));
      SET_STRING_ELT(kinds, j, STRING_ELT(field(column, "kind"), 0));
    }
    SET_VECTOR_ELT(values, j, Rf_coerceVector(VECTOR_ELT(values, j), REALSXP));
  }
  return values;
}

/// The row and the column.
std::optional<std::vector<int>> first_infinite(const Table& table) {
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    const double* first = table.columns[j];
    if (first == nullptr || std::isfinite(dot(first, first, table.rows))) continue;
    const double* last = first + table.rows;
    const double* found = std::find_if(first, last, [](double x) { return std::isinf(x); });
    if (found != last) return {{static_cast<int>(found - first), static_cast<int>(j)}};
  }
  return {};
}

}  // namespace

// The row and column of the first infinite value, or NULL.
// [[Rcpp::export(rng = false)]]
SEXP first_infinite_cpp(SEXP table) {
  const std::optional<std::vector<int>> cell = first_infinite(coded_table_view(table));
  return cell ? SEXP{wrap_positions(*cell)} : R_NilValue;
}

// [[Rcpp::export(rng = false)]]
SEXP as_table_cpp(SEXP data, bool categories, SEXP arg, SEXP call) {
  const Shape shape = shape_of(data);
  if (shape.rows == 0 || shape.columns == 0) call_r("table_shape", {data, arg, call});
  const bool is_frame = !Rf_isMatrix(data);
  const SEXP given = given_column_names(data);
  const Shield count(Rf_ScalarInteger(shape.columns));
  // Results keep the names, and data.table::setnames() changes those of any data frame in place.
  const Shield names(Rf_isNull(given)         ? call_r("default_names", {count})
                     : are_plain_names(given) ? Rf_duplicate(given)
                                              : call_r("variable_names", {given, arg, call}));

  const Shield kinds(Rf_allocVector(STRSXP, shape.columns));
  const SEXP number = Rf_mkChar("number");
  for (int j = 0; j < shape.columns; ++j) SET_STRING_ELT(kinds, j, number);
  const bool is_numeric =
      !is_frame && (TYPEOF(data) == REALSXP || TYPEOF(data) == INTSXP) &&
      (!Rf_isObject(data) || Rf_asLogical(call_r("stores_its_numbers", {data})));
  const Shield vectors(is_frame || is_numeric ? data : call_r("matrix_vectors", {data}));
  const Shield values(is_numeric ? Rf_coerceVector(data, REALSXP)
                                 : read_columns(vectors, names, kinds, categories, arg, call));

  const Shield table(named_list({{"names", SEXP{names}},
                                 {"rows", Rf_ScalarInteger(shape.rows)},
                                 {"kinds", SEXP{kinds}},
                                 {"values", SEXP{values}}}));
  if (first_infinite(coded_table_view(table))) call_r("check_finite", {table, call});
  return table;
}

// Whether `x` is a square matrix as cor() and cov() give one: finite doubles, with the same plain
// names on both sides.
// [[Rcpp::export(rng = false)]]
bool is_named_square_cpp(SEXP x) {
  const SEXP dimnames = Rf_getAttrib(x, R_DimNamesSymbol);
  if (TYPEOF(x) != REALSXP || Rf_isObject(x) || Rf_xlength(dimnames) != 2) return false;
  const SEXP names = VECTOR_ELT(dimnames, 0);
  return Rf_xlength(names) >= 2 && R_compute_identical(names, VECTOR_ELT(dimnames, 1), 0) &&
         Rf_isNull(Rf_getAttrib(dimnames, R_NamesSymbol)) && are_plain_names(names) &&
         std::isfinite(dot(REAL_RO(x), REAL_RO(x), XLENGTH(x)));
}
