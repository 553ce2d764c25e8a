// One test of independence as R's class htest, which takes R longer to build than a small test.

#include <numeric>
#include <string>
#include <utility>

#include "bind_independence.h"
#include "core/independence/evidence.h"
#include "core/independence/scan/ranking.h"
#include "core/independence/tests.h"
#include "core/support/distributions.h"
#include "host.h"

using namespace condep;

namespace {

SEXP statistic_of(const TestResult& test) {
  const char* of_linear = test.pattern == LinkPattern::kGroups ? "F" : "t";
  const char* of_others = test.method == TestMethod::kDiscrete ? "G" : "X-squared";
  return named_numbers(
      {{test.method == TestMethod::kLinear ? of_linear : of_others, test.statistic}});
}

SEXP parameter_of(const TestResult& test) {
  if (test.method == TestMethod::kDiscrete) return named_numbers({{"df", test.df}});
  if (test.pattern != LinkPattern::kGroups) return named_numbers({{"df", test.residual_df}});
  return named_numbers({{"df1", test.df}, {"df2", test.residual_df}});
}

SEXP title_of(const TestResult& test, bool conditional) {
  std::string title = "Smooth rank";
  if (test.method == TestMethod::kLinear) title = "Linear";
  if (test.method == TestMethod::kDiscrete) title = "Contingency";
  title += conditional ? " test of conditional independence" : " test of independence";
  return Rf_mkString(title.c_str());
}

SEXP estimate_of(const TestResult& test, bool conditional) {
  std::string name = conditional ? "partial correlation" : "correlation";
  if (test.method == TestMethod::kNonlinear) name += " of normal scores";
  if (test.pattern == LinkPattern::kGroups) name = "association";
  return named_numbers({{name.c_str(), test.estimate}});
}

SEXP interval_of(const TestResult& test, SEXP conf_level) {
  const double z = normal_quantile((1 + Rf_asReal(conf_level)) / 2);
  const Shield interval(Rf_allocVector(REALSXP, 2));
  REAL(interval)[0] = nan_to_na(confidence_bound(test, -z));
  REAL(interval)[1] = nan_to_na(confidence_bound(test, z));
  Rf_setAttrib(interval, Rf_install("conf.level"), conf_level);
  return interval;
}

SEXP alternative_of(const TestResult& test, SEXP pattern) {
  if (test.method == TestMethod::kLinear) return Rf_mkString("linear dependence");
  std::string words = "any dependence";
  if (test.method == TestMethod::kNonlinear && test.pattern != LinkPattern::kNone) {
    const Shield link(call_r("pattern_words", {pattern, Shield(Rf_ScalarReal(test.estimate))}));
    words += std::string(" (likeliest: ") + CHAR(STRING_ELT(link, 0)) + ")";
  }
  return Rf_mkString(words.c_str());
}

SEXP as_htest(const TestResult& test, bool conditional, SEXP conf_level, SEXP data_name) {
  static const SEXP with_parameter =
      constant({"statistic", "parameter", "method", "p.value", "estimate", "conf.int",
                "alternative", "n", "pattern", "data.name"});
  static const SEXP without_parameter =
      constant({"statistic", "method", "p.value", "estimate", "conf.int", "alternative", "n",
                "pattern", "data.name"});
  static const SEXP htest_class = constant({"htest"});
  const bool has_parameter = test.method != TestMethod::kNonlinear;
  const SEXP names = has_parameter ? with_parameter : without_parameter;
  const Shield htest(Rf_allocVector(VECSXP, Rf_xlength(names)));
  const Shield pattern(Rf_ScalarString(pattern_name(test.pattern)));
  R_xlen_t count = 0;
  const auto add = [&](SEXP value) { SET_VECTOR_ELT(htest, count++, value); };
  add(statistic_of(test));
  if (has_parameter) add(parameter_of(test));
  add(title_of(test, conditional));
  add(Rf_ScalarReal(nan_to_na(p_from_log(test.log_p))));
  add(estimate_of(test, conditional));
  add(interval_of(test, conf_level));
  add(alternative_of(test, pattern));
  add(Rf_ScalarInteger(static_cast<int>(test.rows)));
  add(pattern);
  add(data_name);
  Rf_setAttrib(htest, R_NamesSymbol, names);
  Rf_setAttrib(htest, R_ClassSymbol, htest_class);
  return htest;
}

}  // namespace

// Tests the first two columns of `table` given the rest.
// [[Rcpp::export(rng = false)]]
SEXP htest_cpp(SEXP table, SEXP method, SEXP conf_level, SEXP data_name, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const Table view = coded_table_view(table);
    Statement all(view.columns.size());
    std::iota(all.begin(), all.end(), 0);
    const TestResult test = test_statements(view, {all}, test_method(method), c).front();
    if (test.copies > 0) {
      call_r("inform_copies", {Shield(Rf_ScalarInteger(static_cast<int>(test.copies)))});
    }
    return as_htest(test, all.size() > 2, conf_level, data_name);
  });
}
