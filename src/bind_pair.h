#pragma once

#include "r_values.h"

/// dependence_columns() of R, after its checks of what R alone can see. `known` is NULL, or the
/// data_names() of `data`.
SEXP dependence_columns_cpp(SEXP x, SEXP y, SEXP given, SEXP data, SEXP known, bool categories,
                            SEXP call);
