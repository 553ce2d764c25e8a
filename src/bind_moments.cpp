#include <optional>
#include <string>
#include <vector>

#include "bind_ggm.h"
#include "core/gaussian/dense.h"
#include "core/gaussian/moments.h"
#include "core/gaussian/spectrum.h"
#include "core/support/failure.h"

namespace {

using condep::ColumnSummary;
using condep::wrap_matrix;
using Rcpp::Named;

Eigen::Map<const Eigen::MatrixXd> view(const Rcpp::NumericMatrix& matrix) {
  return {matrix.begin(), matrix.nrow(), matrix.ncol()};
}

Rcpp::NumericVector wrap_vector(const Eigen::VectorXd& vector) {
  return {vector.data(), vector.data() + vector.size()};
}

Rcpp::List wrap_columns(const std::vector<ColumnSummary>& columns) {
  const auto field = [&](auto ColumnSummary::*member) {
    Rcpp::NumericVector values(columns.size());
    for (R_xlen_t j = 0; j < values.size(); ++j) values[j] = columns[j].*member;
    return values;
  };
  return Rcpp::List::create(
      Named("count") = field(&ColumnSummary::count), Named("mean") = field(&ColumnSummary::mean),
      Named("sd") = field(&ColumnSummary::sd), Named("skewness") = field(&ColumnSummary::skewness),
      Named("farthest") = field(&ColumnSummary::farthest),
      Named("two_valued") = field(&ColumnSummary::two_valued));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP estimate_moments_cpp(SEXP table, const std::string& method, SEXP dimnames, SEXP control) {
  return condep::run(control, [&](condep::Control& core) -> SEXP {
    const condep::SampleMoments moments =
        condep::estimate_moments(condep::table_view(table), condep::cor_method(method), core);
    return Rcpp::List::create(
        Named("cor") = wrap_matrix(moments.cor, dimnames),
        Named("pair_n") = wrap_matrix(moments.pair_n, dimnames),
        Named("sparse_pair_n") = wrap_matrix(moments.sparse_pair_n, dimnames),
        Named("mean") = wrap_vector(moments.mean), Named("sd") = wrap_vector(moments.sd),
        Named("columns") = wrap_columns(moments.columns),
        Named("ordinal_columns") = moments.ordinal_columns, Named("shrinkage") = moments.shrinkage,
        Named("repaired_eigenvalue") = moments.repaired_eigenvalue);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP summarize_columns_cpp(SEXP table, SEXP control) {
  return condep::run(control, [&](condep::Control& core) -> SEXP {
    return wrap_columns(condep::summarize_columns(condep::table_view(table), core));
  });
}

// From 1; 0 if there is none.
// [[Rcpp::export(rng = false)]]
int totals_row_cpp(SEXP table) {
  const std::optional<std::size_t> row = condep::totals_row(condep::table_view(table));
  return row ? static_cast<int>(*row) + 1 : 0;
}

// [[Rcpp::export(rng = false)]]
SEXP definiteness_cpp(Rcpp::NumericMatrix cor, SEXP control) {
  return condep::run(control, [&](condep::Control& core) -> SEXP {
    const condep::Definiteness result = condep::definiteness(view(cor), core);
    return Rcpp::List::create(Named("indefinite") = result.indefinite,
                              Named("log_det") = result.log_det,
                              Named("null_vector") = wrap_vector(result.null_vector));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP partial_cor_cpp(Rcpp::NumericMatrix cor, SEXP control) {
  return condep::run(control, [&](condep::Control& core) -> SEXP {
    std::optional<condep::Inverse> inverse = condep::invert(view(cor), core);
    if (!inverse) throw condep::Failure("singular");
    Eigen::MatrixXd& partial = inverse->matrix;
    condep::scale_to_correlation(partial);
    partial *= -1;
    partial.diagonal().setOnes();
    return wrap_matrix(partial, cor.attr("dimnames"));
  });
}
