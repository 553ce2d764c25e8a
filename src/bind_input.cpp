#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "host.h"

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

// [[Rcpp::export(rng = false)]]
Rcpp::List count_missing_cpp(SEXP table) {
  const condep::Table view = condep::table_view(table);
  Rcpp::NumericVector rows(view.rows);
  Rcpp::NumericVector columns(view.columns.size());
  double* in_row = rows.begin();
  for (R_xlen_t j = 0; j < columns.size(); ++j) {
    int in_column = 0;
    for (std::size_t i = 0; i < view.rows; ++i) {
      const int missing = std::isnan(view.columns[j][i]) ? 1 : 0;
      in_row[i] += missing;
      in_column += missing;
    }
    columns[j] = in_column;
  }
  return Rcpp::List::create(Rcpp::Named("rows") = rows, Rcpp::Named("columns") = columns);
}
