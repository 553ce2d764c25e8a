// The arguments x, y, given and data of one pair as a table. R words every error, and converts the
// columns that are not plain numbers; see R/dep-input.R.

#include <algorithm>
#include <initializer_list>

#include "bind_column.h"
#include "host.h"

using namespace condep;

namespace {

SEXP argument_name(R_xlen_t position) {
  static const SEXP names[] = {constant({"x"}), constant({"y"}), constant({"given"})};
  return names[std::min<R_xlen_t>(position, 2)];
}

// A named list of x, y and the given variables, which were passed themselves.
SEXP passed_vectors(SEXP x, SEXP y, SEXP given, SEXP call) {
  const auto one_vector = [&](SEXP vector, int position) {
    if (is_plain_numbers(vector)) return vector;
    return call_r("one_vector", {vector, argument_name(position), call});
  };
  const Shield first(one_vector(x, 0));
  const Shield second(one_vector(y, 1));
  const Shield rest(Rf_isNull(given) ? given : call_r("given_vectors", {given, call}));
  const R_xlen_t count = 2 + Rf_xlength(rest);
  const Shield vectors(Rf_allocVector(VECSXP, count));
  const Shield names(Rf_allocVector(STRSXP, count));
  for (R_xlen_t j = 0; j < count; ++j) {
    SET_VECTOR_ELT(vectors, j, j >= 2 ? VECTOR_ELT(rest, j - 2) : SEXP{j == 0 ? first : second});
    SET_STRING_ELT(names, j,
                   j >= 2 ? STRING_ELT(Rf_getAttrib(rest, R_NamesSymbol), j - 2)
                          : STRING_ELT(argument_name(j), 0));
  }
  Rf_setAttrib(vectors, R_NamesSymbol, names);
  return vectors;
}

// Adds the positions in `known` of the names that an argument holds, each once and counted from 1.
void find_names(SEXP names, int argument, SEXP known, SEXP call, std::vector<int>& positions) {
  const bool is_text = TYPEOF(names) == STRSXP && (argument == 2 || Rf_xlength(names) == 1);
  const Shield matched(is_text ? Rf_match(known, names, 0) : Rf_ScalarInteger(0));
  const bool all_match = std::count(INTEGER(matched), INTEGER(matched) + XLENGTH(matched), 0) == 0;
  const Shield found(
      all_match ? SEXP{matched}
                : call_r("column_positions", {names, known, argument_name(argument), call}));
  const auto own = static_cast<std::ptrdiff_t>(positions.size());
  for (R_xlen_t i = 0; i < XLENGTH(found); ++i) {
    const int position = INTEGER(found)[i];
    if (std::count(positions.begin() + own, positions.end(), position) == 0) {
      positions.push_back(position);
    }
  }
}

SEXP table_vectors(SEXP data, SEXP positions) {
  const bool is_frame = Rf_inherits(data, "data.frame");
  if (!is_frame && (TYPEOF(data) != REALSXP || Rf_isObject(data))) {
    return call_r("matrix_vectors", {data, positions});
  }
  const R_xlen_t rows = is_frame ? 0 : Rf_nrows(data);
  const Shield vectors(Rf_allocVector(VECSXP, XLENGTH(positions)));
  for (R_xlen_t j = 0; j < XLENGTH(positions); ++j) {
    const int column = INTEGER(positions)[j] - 1;
    SET_VECTOR_ELT(vectors, j, is_frame ? VECTOR_ELT(data, column) : Rf_allocVector(REALSXP, rows));
    if (!is_frame) std::copy_n(REAL_RO(data) + column * rows, rows, REAL(VECTOR_ELT(vectors, j)));
  }
  return vectors;
}

// A named list of the columns of `data` that x, y and given name.
SEXP named_vectors(SEXP x, SEXP y, SEXP given, SEXP data, SEXP known, SEXP call) {
  std::vector<int> positions;
  find_names(x, 0, known, call, positions);
  find_names(y, 1, known, call, positions);
  if (Rf_xlength(given) > 0) find_names(given, 2, known, call, positions);
  const auto count = static_cast<R_xlen_t>(positions.size());
  const Shield chosen(Rf_allocVector(INTSXP, count));
  std::copy(positions.begin(), positions.end(), INTEGER(chosen));
  const Shield names(Rf_allocVector(STRSXP, count));
  for (R_xlen_t j = 0; j < count; ++j) {
    SET_STRING_ELT(names, j, STRING_ELT(known, positions[j] - 1));
  }

  // Unless a name is used twice, in the call or in `data`, each has one column and one argument.
  const Shield uses(Rf_match(names, known, 0));
  const R_xlen_t unused = std::count(INTEGER(uses), INTEGER(uses) + XLENGTH(uses), 0);
  if (XLENGTH(uses) - unused != count || Rf_any_duplicated(chosen, FALSE) != 0) {
    call_r("check_chosen_columns", {chosen, known, call});
  }

  const Shield vectors(table_vectors(data, chosen));
  Rf_setAttrib(vectors, R_NamesSymbol, names);
  return vectors;
}

}  // namespace

// `known` holds the names of the columns of `data`, if there is one.
// [[Rcpp::export(rng = false)]]
SEXP dependence_columns_cpp(SEXP x, SEXP y, SEXP given, SEXP data, SEXP known, SEXP call) {
  static const SEXP fields =
      constant({"names", "rows", "kinds", "values", "levels", "vectors", "named"});
  static const SEXP number = constant({"number"});
  const bool named = !Rf_isNull(data);
  const Shield vectors(named ? named_vectors(x, y, given, data, known, call)
                             : passed_vectors(x, y, given, call));
  const SEXP names = Rf_getAttrib(vectors, R_NamesSymbol);
  const R_xlen_t count = XLENGTH(vectors);
  for (R_xlen_t j = 0; j < count; ++j) {
    // A list, such as a POSIXlt, may stand for another number of rows than it has elements.
    const SEXP vector = VECTOR_ELT(vectors, j);
    if (TYPEOF(vector) != VECSXP && Rf_xlength(vector) == Rf_xlength(VECTOR_ELT(vectors, 0))) {
      continue;
    }
    call_r("check_lengths", {vectors, call});
    break;
  }

  const Shield kinds(Rf_allocVector(STRSXP, count));
  const Shield values(Rf_allocVector(VECSXP, count));
  const Shield levels(Rf_allocVector(VECSXP, count));
  for (R_xlen_t j = 0; j < count; ++j) {
    const SEXP vector = VECTOR_ELT(vectors, j);
    if (is_plain_numbers(vector)) {
      SET_VECTOR_ELT(values, j, Rf_coerceVector(vector, REALSXP));
      SET_STRING_ELT(kinds, j, STRING_ELT(number, 0));
      continue;
    }
    const Shield name(Rf_ScalarString(STRING_ELT(names, j)));
    const Shield column(convert_column(vector, name, true, call));
    SET_VECTOR_ELT(values, j, VECTOR_ELT(column, 0));
    SET_STRING_ELT(kinds, j, STRING_ELT(VECTOR_ELT(column, 1), 0));
    SET_VECTOR_ELT(levels, j, VECTOR_ELT(column, 2));
  }

  const Shield rows(Rf_ScalarInteger(Rf_length(VECTOR_ELT(values, 0))));
  const Shield table(Rf_allocVector(VECSXP, XLENGTH(fields)));
  R_xlen_t field = 0;
  for (const SEXP part : std::initializer_list<SEXP>{names, rows, kinds, values, levels, vectors,
                                                     Rf_ScalarLogical(named)}) {
    SET_VECTOR_ELT(table, field++, part);
  }
  Rf_setAttrib(table, R_NamesSymbol, fields);
  return table;
}
