// Ordering the results of many tests or measures.

#include <algorithm>
#include <vector>

#include "core/independence/ranking.h"
#include "core/independence/scan.h"
#include "host.h"

using namespace condep;

// [[Rcpp::export(rng = false)]]
SEXP strongest_first_cpp(Rcpp::NumericVector strength, SEXP control) {
  return run(control, [&](Control& c) {
    std::vector<int> positions = strongest_first(strength.begin(), strength.size(), false, c);
    for (int& position : positions) ++position;
    return Rcpp::wrap(positions);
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
    Rcpp::NumericVector last = columns[columns.size() - 1];
    const std::vector<int> pairs = strongest_first(last.begin(), last.size(), by_size, c);
    reorder(INTEGER(columns[0]), pairs, c);
    for (R_xlen_t j = 1; j < columns.size(); ++j) reorder(REAL(columns[j]), pairs, c);
    if (tested) {
      for_each_row(pairs.size(), c, [&](R_xlen_t row) { last[row] = p_from_log(last[row]); });
    }
    const Rcpp::CharacterVector from(last.size());
    const Rcpp::CharacterVector to(last.size());
    for_each_row(pairs.size(), c, [&](R_xlen_t row) {
      const PairCursor pair(pairs[row], Rf_xlength(names), target - 1);
      SET_STRING_ELT(from, row, STRING_ELT(names, pair.from()));
      SET_STRING_ELT(to, row, STRING_ELT(names, pair.to()));
    });
    return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to);
  });
}
