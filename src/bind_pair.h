#pragma once

#include "r_values.h"

/// dependence_columns() of R, after its checks of what R alone can see.
SEXP dependence_columns_cpp(SEXP x, SEXP y, SEXP given, SEXP data, bool categories, SEXP call);
