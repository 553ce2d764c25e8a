#include "r_values.h"

#include <cstring>

#include "host.h"

namespace condep {
namespace {

template <class Entries, class Set>
SEXP named(SEXPTYPE type, const Entries& entries, const Set& set) {
  const auto count = static_cast<R_xlen_t>(entries.size());
  const Shield vector(Rf_allocVector(type, count));
  const Shield names(Rf_allocVector(STRSXP, count));
  R_xlen_t i = 0;
  for (const auto& [name, value] : entries) {
    SET_STRING_ELT(names, i, Rf_mkChar(name));
    set(vector, i++, value);
  }
  Rf_setAttrib(vector, R_NamesSymbol, names);
  return vector;
}

SEXP find_field(SEXP list, const char* name) {
  const SEXP names = TYPEOF(list) == VECSXP ? Rf_getAttrib(list, R_NamesSymbol) : R_NilValue;
  if (names == R_NilValue) return nullptr;
  const SEXP* strings = STRING_PTR_RO(names);
  for (R_xlen_t i = 0, count = XLENGTH(names); i < count; ++i) {
    if (std::strcmp(CHAR(strings[i]), name) == 0) return VECTOR_ELT(list, i);
  }
  return nullptr;
}

}  // namespace

void fail_damaged_result() { throw Rcpp::not_compatible("The stored result is damaged."); }

SEXP field(SEXP list, const char* name) {
  const SEXP found = find_field(list, name);
  if (found == nullptr) fail_damaged_result();
  return found;
}

SEXP field_or_null(SEXP list, const char* name) {
  const SEXP found = find_field(list, name);
  return found == nullptr ? R_NilValue : found;
}

SEXP named_list(std::initializer_list<std::pair<const char*, Rcpp::RObject>> fields) {
  return named(VECSXP, fields, SET_VECTOR_ELT);
}

SEXP named_numbers(std::initializer_list<std::pair<const char*, double>> values) {
  return named(REALSXP, values, [](SEXP numbers, R_xlen_t i, double value) {
    REAL(numbers)[i] = nan_to_na(value);
  });
}

Rcpp::IntegerVector wrap_positions(const std::vector<int>& indices) {
  Rcpp::IntegerVector positions = to_vector<INTSXP>(indices);
  for (int& position : positions) ++position;
  return positions;
}

}  // namespace condep
