#include <R_ext/Random.h>

#include "core/support/simd.h"
#include "host.h"

// [[Rcpp::export(rng = false)]]
bool avx2_enabled_cpp() { return condep::avx2_enabled(); }

// A seed for the core's random streams, from R's generator; a whole number below 2^50.
// [[Rcpp::export]]
double draw_seed() { return R_unif_index(0x1p50); }

// [[Rcpp::export(rng = false)]]
void poll_cpp(SEXP control) { condep::poll_host(control); }
