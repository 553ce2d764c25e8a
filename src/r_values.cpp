#include "r_values.h"

#include <algorithm>
#include <cstring>

namespace condep {

void fail_damaged_result() { throw Rcpp::not_compatible("The stored result is damaged."); }

SEXP field(SEXP list, const char* name) {
  const SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  const R_xlen_t count = TYPEOF(list) == VECSXP ? Rf_xlength(names) : 0;
  for (R_xlen_t i = 0; i < count; ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  fail_damaged_result();
}

SEXP named_list(std::initializer_list<std::pair<const char*, Rcpp::RObject>> fields) {
  const auto count = static_cast<R_xlen_t>(fields.size());
  const Shield list(Rf_allocVector(VECSXP, count));
  const Shield names(Rf_allocVector(STRSXP, count));
  R_xlen_t i = 0;
  for (const auto& [name, value] : fields) {
    SET_STRING_ELT(names, i, Rf_mkChar(name));
    SET_VECTOR_ELT(list, i++, value);
  }
  Rf_setAttrib(list, R_NamesSymbol, names);
  return list;
}

SEXP wrap_positions(const std::vector<int>& indices) {
  const SEXP positions = Rf_allocVector(INTSXP, static_cast<R_xlen_t>(indices.size()));
  std::transform(indices.begin(), indices.end(), INTEGER(positions), [](int i) { return i + 1; });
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

SEXP constant(std::initializer_list<const char*> words) {
  const SEXP strings = Rf_allocVector(STRSXP, static_cast<R_xlen_t>(words.size()));
  R_PreserveObject(strings);
  MARK_NOT_MUTABLE(strings);
  R_xlen_t i = 0;
  for (const char* word : words) SET_STRING_ELT(strings, i++, Rf_mkChar(word));
  return strings;
}

}  // namespace condep
