#include <algorithm>
#include <vector>

#include "core/independence/fisher_c.h"
#include "core/independence/graph_check.h"
#include "core/independence/scan.h"
#include "core/independence/tests.h"
#include "core/independence/tic_test.h"
#include "dag_view.h"
#include "host.h"

namespace {

using condep::nan_to_na;
using condep::TestResult;

Rcpp::List test_columns(const std::vector<TestResult>& results) {
  const auto numbers = [&](double TestResult::*field) {
    return Rcpp::NumericVector(results.begin(), results.end(),
                               [&](const TestResult& test) { return nan_to_na(test.*field); });
  };
  const auto integers = [&](auto TestResult::*field) {
    return Rcpp::IntegerVector(results.begin(), results.end(), [&](const TestResult& test) {
      return static_cast<int>(test.*field);
    });
  };
  return Rcpp::List::create(Rcpp::Named("method") = integers(&TestResult::method),
                            Rcpp::Named("pattern") = integers(&TestResult::pattern),
                            Rcpp::Named("n") = integers(&TestResult::rows),
                            Rcpp::Named("copies") = integers(&TestResult::copies),
                            Rcpp::Named("log_p") = numbers(&TestResult::log_p),
                            Rcpp::Named("statistic") = numbers(&TestResult::statistic),
                            Rcpp::Named("df") = numbers(&TestResult::df),
                            Rcpp::Named("residual_df") = numbers(&TestResult::residual_df),
                            Rcpp::Named("estimate") = numbers(&TestResult::estimate),
                            Rcpp::Named("std_error") = numbers(&TestResult::std_error));
}

std::vector<int> from_zero(SEXP positions) {
  auto indices = Rcpp::as<std::vector<int>>(positions);
  for (int& index : indices) --index;
  return indices;
}

std::vector<std::vector<int>> each_from_zero(const Rcpp::List& lists) {
  std::vector<std::vector<int>> indices;
  for (SEXP positions : lists) indices.push_back(from_zero(positions));
  return indices;
}

}  // namespace

// Each statement holds the positions of x, y and the given columns.
// [[Rcpp::export(rng = false)]]
SEXP test_statements_cpp(SEXP table, Rcpp::List statements, int method, SEXP control) {
  return condep::run(control, [&](condep::Control& c) {
    return test_columns(condep::test_statements(condep::table_view(table),
                                                each_from_zero(statements),
                                                static_cast<condep::TestMethod>(method), c));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP test_missing_edges_cpp(SEXP table, SEXP from, SEXP to, Rcpp::List neighbours, SEXP control) {
  return condep::run(control, [&](condep::Control& c) {
    const condep::Table view = condep::table_view(table);
    if (view.columns.size() != static_cast<std::size_t>(neighbours.size())) {
      condep::fail_damaged_result();
    }
    return test_columns(condep::test_missing_edges(view, from_zero(from), from_zero(to),
                                                   each_from_zero(neighbours), c));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP tic_test_cpp(SEXP table, int permutations, double seed, SEXP control) {
  return condep::run(control, [&](condep::Control& c) {
    const condep::PermutationResult result = condep::tic_test(
        condep::table_view(table), permutations, static_cast<std::uint64_t>(seed), c);
    return Rcpp::List::create(Rcpp::Named("n") = result.rows, Rcpp::Named("copies") = result.copies,
                              Rcpp::Named("statistic") = nan_to_na(result.statistic),
                              Rcpp::Named("as_large") = result.as_large);
  });
}

// The columns are the rows of the pairs `first` to `last`, then each measure. A `target` of 0 is
// none.
// [[Rcpp::export(rng = false)]]
SEXP scan_pairs_cpp(SEXP table, double first, double last, int target, SEXP measures,
                    SEXP control) {
  return condep::run(control, [&](condep::Control& c) {
    const condep::PairRange range{static_cast<std::size_t>(first) - 1,
                                  static_cast<std::size_t>(last), target - 1};
    const auto pairs = static_cast<R_xlen_t>(range.end - range.first);
    Rcpp::IntegerVector rows(Rcpp::no_init(pairs));
    Rcpp::List columns = Rcpp::List::create(rows);
    condep::ScanOutput output{rows.begin(), {}};
    std::vector<condep::Measure> chosen;
    for (const int measure : from_zero(measures)) {
      Rcpp::NumericVector values(Rcpp::no_init(pairs));
      columns.push_back(values);
      output.values.push_back(values.begin());
      chosen.push_back(static_cast<condep::Measure>(measure));
    }
    const std::size_t copies =
        condep::scan_pairs(condep::table_view(table), range, chosen, output, c);
    for (double* values : output.values) std::transform(values, values + pairs, values, nan_to_na);
    return Rcpp::List::create(Rcpp::Named("columns") = columns,
                              Rcpp::Named("copies") = static_cast<double>(copies));
  });
}

// The statistic and its degrees of freedom, or NULL.
// [[Rcpp::export(rng = false)]]
SEXP fisher_c_cpp(SEXP dag, SEXP table, SEXP control) {
  return condep::run(control, [&](condep::Control& c) -> SEXP {
    const auto result =
        condep::fisher_c(condep::DagView(dag).graph(), condep::table_view(table), c);
    if (!result) return R_NilValue;
    return Rcpp::List::create(Rcpp::Named("statistic") = result->statistic,
                              Rcpp::Named("df") = result->df);
  });
}
