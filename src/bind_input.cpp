// The loops over rows that the intake needs; see R/input-table.R.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <unordered_map>

#include "core/data/repeats.h"
#include "core/data/row_order.h"
#include "core/support/simd.h"
#include "host.h"

using namespace condep;

// bit64 keeps each integer in the bits of a double. Its methods may not be loaded, or installed.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector integer64_values_cpp(Rcpp::NumericVector bits) {
  Rcpp::NumericVector values(bits.size());
  std::transform(bits.begin(), bits.end(), values.begin(), [](const double& stored) {
    std::int64_t value = 0;
    std::memcpy(&value, &stored, sizeof value);
    return value == std::numeric_limits<std::int64_t>::min() ? NA_REAL : static_cast<double>(value);
  });
  return values;
}

// Numbers the strings by their addresses, in a quarter of the time of match(x, unique(x)). The same
// text in two encodings gets two numbers. `first` is where each number first occurs.
// [[Rcpp::export(rng = false)]]
SEXP number_strings_cpp(Rcpp::CharacterVector text) {
  Rcpp::IntegerVector numbers(Rcpp::no_init(text.size()));
  const SEXP* strings = STRING_PTR_RO(text);
  std::unordered_map<SEXP, int> known;
  std::vector<int> first;
  for (int i = 0, rows = text.size(), *number = numbers.begin(); i < rows; ++i) {
    const auto [entry, is_new] = known.try_emplace(strings[i], static_cast<int>(first.size()) + 1);
    if (is_new) first.push_back(i);
    number[i] = entry->second;
  }
  return named_list({{"numbers", SEXP{numbers}}, {"first", SEXP{wrap_positions(first)}}});
}

// The positions of the strings that do not start with a visible character of ASCII.
// [[Rcpp::export(rng = false)]]
SEXP starts_unusually_cpp(Rcpp::CharacterVector text) {
  std::vector<int> found;
  for (int i = 0, count = text.size(); i < count; ++i) {
    const auto first = static_cast<unsigned char>(*CHAR(STRING_ELT(text, i)));
    if (first <= ' ' || first > '~') found.push_back(i);
  }
  return wrap_positions(found);
}

// NULL if there is nothing to remark on.
// [[Rcpp::export(rng = false)]]
SEXP inspect_table_cpp(SEXP table, bool undeclared, SEXP control) {
  return run(control, [&](Control& core) {
    const Table view = coded_table_view(table);
    const std::vector<int> infinite = first_infinite(view);
    const double copies = undeclared ? joined_copies(view, core) : 0;
    const RowOrder order = undeclared ? inspect_row_order(view, core) : RowOrder{};
    if (infinite.empty() && copies == 0 && order.wandering.empty() && !order.neighbours_alike) {
      return R_NilValue;
    }
    return named_list({{"infinite", SEXP{wrap_positions(infinite)}},
                       {"copies", Rf_ScalarReal(copies)},
                       {"wandering", SEXP{wrap_positions(order.wandering)}},
                       {"alike", Rf_ScalarLogical(order.neighbours_alike)}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP count_missing_cpp(SEXP table) {
  const MissingCounts counts = count_missing(coded_table_view(table));
  return named_list({{"rows", SEXP{to_vector<REALSXP>(counts.in_row)}},
                     {"columns", SEXP{to_vector<REALSXP>(counts.in_column)}}});
}

// [[Rcpp::export(rng = false)]]
bool avx2_enabled_cpp() { return avx2_enabled(); }
