#pragma once

// The seam between R and the core: the only code that polls interrupts and reports progress.

#include <functional>

#include "core/support/control.h"
#include "core/support/table.h"
#include "r_values.h"

namespace condep {

/// Runs `job` with the threads and progress bar of `control`, a value of run_control() in R.
/// A Failure comes back as a list of class condep_failure, with `kind` and 1-based `indices`.
SEXP run(SEXP control, const std::function<SEXP(Control&)>& job);

/// For a long loop in R: throws on an interrupt, and shows progress once the call has lasted.
void poll_host(SEXP control);

/// Views a value of as_table() in R, which must outlive the view.
Table table_view(SEXP table);

/// The same, without making doubles of the columns that are stored as integer codes.
Table coded_table_view(SEXP table);

}  // namespace condep
