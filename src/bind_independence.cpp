#include "bind_independence.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "core/independence/evidence.h"
#include "core/independence/graph_check.h"
#include "core/independence/linear/fisher_c.h"
#include "core/independence/scan/ranking.h"
#include "core/independence/scan/scan.h"
#include "core/independence/scan/tic_test.h"
#include "core/independence/tests.h"
#include "core/support/distributions.h"
#include "dag_view.h"
#include "host.h"

namespace {

using condep::nan_to_na;
using condep::TestResult;

// In the order of TestMethod and LinkPattern.
constexpr std::array<const char*, 4> kMethods{"auto", "linear", "discrete", "nonlinear"};
constexpr std::array<const char*, 5> kPatterns{"", "monotone", "curved", "wavy", "groups"};

SEXP method_name(condep::TestMethod method) {
  return Rf_mkChar(kMethods[static_cast<std::size_t>(method)]);
}

SEXP test_columns(const std::vector<TestResult>& tests, double conf_level) {
  const auto count = static_cast<R_xlen_t>(tests.size());
  const auto numbers = [&](const auto& get) {
    const SEXP column = Rf_allocVector(REALSXP, count);
    std::transform(tests.begin(), tests.end(), REAL(column),
                   [&](const TestResult& test) { return nan_to_na(std::invoke(get, test)); });
    return column;
  };
  const auto integers = [&](std::size_t TestResult::*field) {
    const SEXP column = Rf_allocVector(INTSXP, count);
    std::transform(tests.begin(), tests.end(), INTEGER(column), std::mem_fn(field));
    return column;
  };
  const auto words = [&](auto TestResult::*field, const auto& name) -> SEXP {
    const condep::Shield column(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; ++i) SET_STRING_ELT(column, i, name(tests[i].*field));
    return column;
  };
  const auto p_value = [](const TestResult& test) { return condep::p_from_log(test.log_p); };
  const auto bounds = [&, z = condep::normal_quantile((1 + conf_level) / 2)](double side) {
    return numbers([&](const TestResult& test) { return confidence_bound(test, side * z); });
  };
  return condep::named_list({{"method", words(&TestResult::method, method_name)},
                             {"pattern", words(&TestResult::pattern, condep::pattern_name)},
                             {"n", integers(&TestResult::rows)},
                             {"copies", integers(&TestResult::copies)},
                             {"log_p", numbers(&TestResult::log_p)},
                             {"p_value", numbers(p_value)},
                             {"statistic", numbers(&TestResult::statistic)},
                             {"estimate", numbers(&TestResult::estimate)},
                             {"conf_low", bounds(-1)},
                             {"conf_high", bounds(1)}});
}

std::vector<int> from_zero(SEXP positions) {
  auto indices = Rcpp::as<std::vector<int>>(positions);
  for (int& index : indices) --index;
  return indices;
}

std::vector<std::vector<int>> each_from_zero(SEXP lists) {
  std::vector<std::vector<int>> indices(Rf_xlength(lists));
  for (R_xlen_t i = 0; i < Rf_xlength(lists); ++i) indices[i] = from_zero(VECTOR_ELT(lists, i));
  return indices;
}

}  // namespace

condep::TestMethod condep::test_method(SEXP name) {
  const std::string_view text = CHAR(STRING_ELT(name, 0));
  return static_cast<TestMethod>(std::find(kMethods.begin(), kMethods.end(), text) -
                                 kMethods.begin());
}

SEXP condep::pattern_name(LinkPattern pattern) {
  if (pattern == LinkPattern::kNone) return NA_STRING;
  return Rf_mkChar(kPatterns[static_cast<std::size_t>(pattern)]);
}

// Each statement holds the positions of x, y and the given columns.
// [[Rcpp::export(rng = false)]]
SEXP test_statements_cpp(SEXP table, SEXP statements, SEXP method, double conf_level,
                         SEXP control) {
  return condep::run(control, [&](condep::Control& c) {
    return test_columns(
        condep::test_statements(condep::coded_table_view(table), each_from_zero(statements),
                                condep::test_method(method), c),
        conf_level);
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
                                                   each_from_zero(neighbours), c),
                        TestResult::kUnknown);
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
    for (double* values : output.values) {
      c.check();
      std::transform(values, values + pairs, values, nan_to_na);
    }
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
