#pragma once

#include "core/independence/result.h"
#include "r_values.h"

namespace condep {

/// `name` is one of `test_methods` in R.
TestMethod test_method(SEXP name);

/// An element of a character vector; NA for no pattern.
SEXP pattern_name(LinkPattern pattern);

}  // namespace condep
