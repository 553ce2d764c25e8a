// Ordering the results of many tests or measures.

#include <algorithm>
#include <vector>

#include "core/independence/scan/ranking.h"
#include "core/independence/scan/scan.h"
#include "core/regression/series.h"
#include "host.h"

using namespace condep;

namespace {

// The first column holds integers, and the others doubles.
void reorder_columns(SEXP columns, const std::vector<int>& positions, Control& control) {
  std::vector<double> scratch = new_series(positions.size());
  reorder(INTEGER(VECTOR_ELT(columns, 0)), positions, scratch, control);
  for (R_xlen_t j = 1; j < Rf_xlength(columns); ++j) {
    reorder(REAL(VECTOR_ELT(columns, j)), positions, scratch, control);
  }
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP strongest_first_cpp(Rcpp::NumericVector strength, SEXP control) {
  return run(control, [&](Control& c) {
    return wrap_positions(strongest_first(strength.begin(), strength.size(), false, c));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP p_from_log_cpp(Rcpp::NumericVector log_p) {
  return Rcpp::NumericVector(log_p.begin(), log_p.end(), p_from_log);
}

// [[Rcpp::export(rng = false)]]
SEXP adjust_sorted_cpp(Rcpp::NumericVector p_values) {
  Rcpp::NumericVector adjusted(Rcpp::no_init(p_values.size()));
  adjust_false_discoveries(p_values.begin(), p_values.size(), adjusted.begin());
  return adjusted;
}

// Sorts the columns of scan_pairs_cpp() by the last, and if that is `tested` turns its logarithms
// into p-values. It overwrites them, so nothing else may hold them. Returns `from` and `to`.
// [[Rcpp::export(rng = false)]]
SEXP sort_scan_cpp(Rcpp::List columns, bool by_size, bool tested, SEXP names, int target,
                   SEXP control) {
  return run(control, [&](Control& c) {
    const Progress progress(c, "Sorting pairs", 0);
    const R_xlen_t count = Rf_xlength(columns[0]);
    double* last = REAL(columns[columns.size() - 1]);
    const std::vector<int> pairs = strongest_first(last, count, by_size, c);
    reorder_columns(columns, pairs, c);
    if (tested) for_each_row(count, c, [=](std::size_t row) { last[row] = p_from_log(last[row]); });

    const Shield from(Rf_allocVector(STRSXP, count));
    c.check();
    const Shield to(Rf_allocVector(STRSXP, count));
    const SEXP* name = STRING_PTR_RO(names);
    const auto set_names = [&, size = Rf_xlength(names)](R_xlen_t row) {
      const PairCursor pair(pairs[row], size, target - 1);
      SET_STRING_ELT(from, row, name[pair.from()]);
      SET_STRING_ELT(to, row, name[pair.to()]);
    };
    for_each_row(count, c, set_names, false);
    return named_list({{"from", SEXP{from}}, {"to", SEXP{to}}});
  });
}
