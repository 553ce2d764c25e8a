#include "core/support/simd.h"
#include "host.h"

// [[Rcpp::export(rng = false)]]
bool avx2_enabled_cpp() { return condep::avx2_enabled(); }
