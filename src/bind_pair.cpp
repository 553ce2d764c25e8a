// The arguments x, y, given and data of one pair as a table. R words every error, and converts the
// columns that are not plain numbers; see R/dep-input.R.

#include "bind_pair.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <initializer_list>

#include "bind_column.h"
#include "core/linalg/kernels.h"
#include "host.h"

using namespace condep;

namespace {

SEXP argument_name(R_xlen_t position) {
  static const SEXP names[] = {constant({"x"}), constant({"y"}), constant({"given"})};
  return names[std::min<R_xlen_t>(position, 2)];
}

// The variables as they came, in a list, and their names. Whoever takes them protects them at once.
struct Variables {
  SEXP vectors;
  SEXP names;
};

// For x, y and given that were passed themselves.
Variables passed_variables(SEXP x, SEXP y, SEXP given, SEXP call) {
  static const SEXP pair_names = constant({"x", "y"});
  const auto one_vector = [&](SEXP vector, int j) {
    return is_plain_numbers(vector) ? vector
                                    : call_r("one_vector", {vector, argument_name(j), call});
  };
  // In this order, so that a table in the place of x is named as the mistake.
  const Shield first(one_vector(x, 0));
  const Shield second(one_vector(y, 1));
  const Shield rest(Rf_isNull(given) ? given : call_r("given_vectors", {given, call}));
  const R_xlen_t count = 2 + Rf_xlength(rest);
  const Shield vectors(Rf_allocVector(VECSXP, count));
  const Shield names(count == 2 ? pair_names : Rf_xlengthgets(pair_names, count));
  SET_VECTOR_ELT(vectors, 0, first);
  SET_VECTOR_ELT(vectors, 1, second);
  for (R_xlen_t j = 2; j < count; ++j) {
    SET_VECTOR_ELT(vectors, j, VECTOR_ELT(rest, j - 2));
    SET_STRING_ELT(names, j, STRING_ELT(Rf_getAttrib(rest, R_NamesSymbol), j - 2));
  }
  return {vectors, names};
}

// Adds the positions in `known` of the names that an argument holds, each once and counted from 1.
void find_names(SEXP names, int argument, SEXP known, SEXP call, std::vector<int>& positions) {
  const auto own = static_cast<std::ptrdiff_t>(positions.size());
  const auto add = [&](int position) {
    if (std::count(positions.begin() + own, positions.end(), position) == 0) {
      positions.push_back(position);
    }
  };
  // R stores each string once. The same text in another encoding is left to match_names().
  const SEXP* first = STRING_PTR_RO(known);
  const SEXP* last = first + XLENGTH(known);
  bool found = TYPEOF(names) == STRSXP && (argument == 2 || XLENGTH(names) == 1);
  for (R_xlen_t i = 0; found && i < XLENGTH(names); ++i) {
    const SEXP* name = std::find(first, last, STRING_ELT(names, i));
    found = name != last;
    if (found) add(static_cast<int>(name - first) + 1);
  }
  if (found) return;
  const Shield matched(call_r("column_positions", {names, known, argument_name(argument), call}));
  std::for_each(INTEGER(matched), INTEGER(matched) + XLENGTH(matched), add);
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

SEXP column_names(SEXP x, SEXP data, SEXP call) {
  const bool is_frame = Rf_inherits(data, "data.frame");
  if (!is_frame && !Rf_isMatrix(data)) call_r("abort_not_data", {x, data, call});
  const SEXP names = given_column_names(data);
  if (!Rf_isNull(names)) return names;
  const Shield count(Rf_ScalarInteger(is_frame ? Rf_length(data) : Rf_ncols(data)));
  return call_r("default_names", {count});
}

// For x, y and given that name columns of `data`.
Variables named_variables(SEXP x, SEXP y, SEXP given, SEXP data, SEXP call) {
  const Shield known(column_names(x, data, call));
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
  const bool repeats = std::any_of(positions.begin(), positions.end(), [&](int position) {
    return std::count(positions.begin(), positions.end(), position) > 1;
  });
  const Shield uses(Rf_match(names, known, 0));
  const R_xlen_t unused = std::count(INTEGER(uses), INTEGER(uses) + XLENGTH(uses), 0);
  if (XLENGTH(uses) - unused != count || repeats) {
    call_r("check_chosen_columns", {chosen, known, call});
  }

  return {table_vectors(data, chosen), names};
}

void check_lengths(SEXP vectors, SEXP names, SEXP call) {
  for (R_xlen_t j = 0; j < XLENGTH(vectors); ++j) {
    // A list, such as a POSIXlt, may stand for another number of rows than it has elements.
    const SEXP vector = VECTOR_ELT(vectors, j);
    if (TYPEOF(vector) == VECSXP || Rf_xlength(vector) != Rf_xlength(VECTOR_ELT(vectors, 0))) {
      call_r("check_lengths", {vectors, names, call});
      return;
    }
  }
}

bool are_surely_finite(SEXP columns) {
  double squares = 0;
  for (R_xlen_t j = 0; j < XLENGTH(columns); ++j) {
    const SEXP column = VECTOR_ELT(columns, j);
    if (TYPEOF(column) == REALSXP)
      squares += dot(REAL_RO(column), REAL_RO(column), XLENGTH(column));
  }
  return std::isfinite(squares);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP dependence_columns_cpp(SEXP x, SEXP y, SEXP given, SEXP data, bool categories, SEXP call) {
  static const SEXP fields =
      constant({"rows", "values", "kinds", "names", "named", "levels", "vectors"});
  static const SEXP two_numbers = constant({"number", "number"});
  const bool named = !Rf_isNull(data);
  const Variables variables =
      named ? named_variables(x, y, given, data, call) : passed_variables(x, y, given, call);
  const Shield vectors(variables.vectors);
  const Shield names(variables.names);
  check_lengths(vectors, names, call);

  const R_xlen_t count = XLENGTH(vectors);
  // Two vectors of doubles need no new parts, each of which would take a twentieth of a small MIC.
  const auto is_ready = [&](R_xlen_t j) {
    return TYPEOF(VECTOR_ELT(vectors, j)) == REALSXP && is_plain_numbers(VECTOR_ELT(vectors, j));
  };
  const bool ready = count == 2 && is_ready(0) && is_ready(1);
  const Shield kinds(ready ? two_numbers : Rf_allocVector(STRSXP, count));
  const Shield values(ready ? SEXP{vectors} : Rf_allocVector(VECSXP, count));
  const Shield levels(Rf_allocVector(VECSXP, count));
  bool has_category = false;
  for (R_xlen_t j = 0; !ready && j < count; ++j) {
    const SEXP vector = VECTOR_ELT(vectors, j);
    if (is_plain_numbers(vector)) {
      SET_VECTOR_ELT(values, j, Rf_coerceVector(vector, REALSXP));
      SET_STRING_ELT(kinds, j, STRING_ELT(two_numbers, 0));
      continue;
    }
    const Shield name(Rf_ScalarString(STRING_ELT(names, j)));
    const Shield column(convert_column(vector, name, true, call));
    SET_VECTOR_ELT(values, j, field(column, "values"));
    SET_STRING_ELT(kinds, j, STRING_ELT(field(column, "kind"), 0));
    SET_VECTOR_ELT(levels, j, field(column, "levels"));
    has_category = has_category || std::strcmp(CHAR(STRING_ELT(kinds, j)), "category") == 0;
  }

  const Shield rows(Rf_ScalarInteger(Rf_length(VECTOR_ELT(values, 0))));
  const Shield table(Rf_allocVector(VECSXP, XLENGTH(fields)));
  R_xlen_t next = 0;
  for (const SEXP part : std::initializer_list<SEXP>{rows, values, kinds, names,
                                                     Rf_ScalarLogical(named), levels, vectors}) {
    SET_VECTOR_ELT(table, next++, part);
  }
  Rf_setAttrib(table, R_NamesSymbol, fields);
  if (has_category && !categories) call_r("abort_unordered", {table, call});
  if (!are_surely_finite(values)) call_r("check_finite", {table, call});
  return table;
}
