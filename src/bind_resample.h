#pragma once

// The bootstrap of any procedure, for a binding that resample() in R calls. The resamples `first`
// to `last` count from 1.

#include "core/resample/replicate.h"
#include "host.h"

namespace condep {

/// `job` comes from table_job() in R.
SEXP bootstrap_tables(const Rcpp::List& job, int first, int last, TableProcedure procedure,
                      Control& control);

/// `job` comes from moments_job() in R.
SEXP bootstrap_moments(const Rcpp::List& job, int first, int last, MomentsProcedure procedure,
                       Control& control);

}  // namespace condep
