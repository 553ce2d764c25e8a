#pragma once

// Reads unevaluated R code, such as a formula.

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "r_values.h"

namespace condep {

/// With any number of arguments if `arguments` is 0.
inline bool is_call(SEXP code, SEXP function, int arguments = 0) {
  return TYPEOF(code) == LANGSXP && CAR(code) == function &&
         (arguments == 0 || Rf_length(code) == arguments + 1);
}

/// a + b + c as a, b and c, for any of the `operators`. A loop, because a long sum is a deep tree.
inline std::vector<SEXP> operands(SEXP code, std::initializer_list<SEXP> operators) {
  static const SEXP parenthesis = Rf_install("(");
  const auto applies = [&](SEXP function) { return is_call(code, function, 2); };
  std::vector<SEXP> found;
  for (;; code = CADR(code)) {
    if (std::any_of(operators.begin(), operators.end(), applies)) {
      found.push_back(CADDR(code));
    } else if (!is_call(code, parenthesis, 1)) {
      break;
    }
  }
  found.push_back(code);
  std::reverse(found.begin(), found.end());
  return found;
}

}  // namespace condep
