#pragma once

#include "r_values.h"

namespace condep {

/// One vector as a list of `values`, `kind` and `levels`; see as_column() in R. Codes and logicals
/// stay as they are stored, and infinite values are not looked for.
SEXP convert_column(SEXP x, SEXP name, bool categories, SEXP call);

}  // namespace condep
