#include "r_values.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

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

}  // namespace

void fail_damaged_result() { throw Rcpp::not_compatible("The stored result is damaged."); }

SEXP element_of(SEXP list, SEXP name, SEXP otherwise) {
  const SEXP names = TYPEOF(list) == VECSXP ? Rf_getAttrib(list, R_NamesSymbol) : R_NilValue;
  if (names == R_NilValue) return otherwise;
  // R keeps one copy of each string, so equal names are equal pointers.
  const SEXP* first = STRING_PTR_RO(names);
  const R_xlen_t count = XLENGTH(names);
  const R_xlen_t i = std::find(first, first + count, name) - first;
  return i < count ? VECTOR_ELT(list, i) : otherwise;
}

SEXP field(SEXP list, const char* name) {
  const SEXP found = element_of(list, PRINTNAME(Rf_install(name)), nullptr);
  if (found == nullptr) fail_damaged_result();
  return found;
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
  Rcpp::IntegerVector positions(indices.begin(), indices.end());
  for (int& position : positions) ++position;
  return positions;
}

SEXP call_r(const char* function, std::initializer_list<SEXP> arguments) {
  // Preserved, because this library stays loaded when the namespace is unloaded.
  static const SEXP package = [] {
    const Rcpp::Environment found = Rcpp::Environment::namespace_env("condep");
    R_PreserveObject(found);
    return SEXP{found};
  }();
  const Shield call(Rf_lcons(Rf_install(function), R_NilValue));
  SEXP last = call;
  for (const SEXP argument : arguments) {
    const bool is_code = TYPEOF(argument) == LANGSXP || TYPEOF(argument) == SYMSXP;
    const SEXP value = is_code ? Rf_lang2(Rf_install("quote"), argument) : argument;
    last = SETCDR(last, Rf_cons(value, R_NilValue));
  }
  return Rcpp::Rcpp_fast_eval(call, package);
}

SEXP given_column_names(SEXP data) {
  if (Rf_inherits(data, "data.frame")) return Rf_getAttrib(data, R_NamesSymbol);
  return Rf_GetColNames(Rf_getAttrib(data, R_DimNamesSymbol));
}

bool is_ascii(SEXP string) {
  const char* bytes = CHAR(string);
  const std::size_t size = LENGTH(string);
  std::uint64_t bits = 0;
  std::size_t i = 0;
  for (std::uint64_t word = 0; i + sizeof word <= size; i += sizeof word, bits |= word) {
    std::memcpy(&word, bytes + i, sizeof word);
  }
  for (; i < size; ++i) bits |= static_cast<unsigned char>(bytes[i]);
  return string != NA_STRING && (bits & 0x8080808080808080U) == 0;
}

SEXP constant(std::initializer_list<const char*> words) {
  const SEXP strings = Rf_allocVector(STRSXP, static_cast<R_xlen_t>(words.size()));
  R_PreserveObject(strings);
  MARK_NOT_MUTABLE(strings);
  R_xlen_t i = 0;
  for (const char* word : words) SET_STRING_ELT(strings, i++, Rf_mkChar(word));
  return strings;
}

}  // namespace condep
