#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "bind_ggm.h"
#include "core/linalg/dense.h"
#include "core/linalg/spectrum.h"
#include "core/moments/given_matrix.h"
#include "core/moments/moments.h"
#include "core/moments/suspects.h"
#include "core/support/failure.h"

using namespace condep;

namespace {

Eigen::Map<const Eigen::MatrixXd> view(SEXP square) {
  const int size = Rf_nrows(square);
  if (TYPEOF(square) != REALSXP || Rf_ncols(square) != size) fail_damaged_result();
  return {REAL_RO(square), size, size};
}

SEXP wrap_vector(const Eigen::VectorXd& vector, SEXP names = R_NilValue) {
  const Shield result(Rf_allocVector(REALSXP, vector.size()));
  std::copy_n(vector.data(), vector.size(), REAL(result));
  if (!Rf_isNull(names)) Rf_setAttrib(result, R_NamesSymbol, names);
  return result;
}

/// What as_moments() returns. From a matrix, `table` is NULL and `sample` has only `sd`.
SEXP wrap_moments(SEXP cor, const std::optional<Definiteness>& rank, const SampleMoments& sample,
                  SEXP n, SEXP method, SEXP table, SEXP missing) {
  const SEXP dimnames = Rf_getAttrib(cor, R_DimNamesSymbol);
  const SEXP variables = VECTOR_ELT(dimnames, 1);
  static const SEXP no_notes = constant({});
  return named_list(
      {{"variables", variables},
       {"cor", cor},
       {"log_det", Rf_ScalarReal(rank ? rank->log_det : -std::numeric_limits<double>::infinity())},
       {"null_vector", rank ? wrap_vector(rank->null_vector) : R_NilValue},
       {"mean", Rf_isNull(table) ? R_NilValue : wrap_vector(sample.mean, variables)},
       {"sd", wrap_vector(sample.sd, variables)},
       {"n", n},
       {"pair_n", wrap_matrix(sample.pair_n, dimnames)},
       {"sparse_pair_n", wrap_matrix(sample.sparse_pair_n, dimnames)},
       {"method", method},
       {"notes", no_notes},
       {"table", table},
       {"missing", missing}});
}

/// NULL if nothing is suspect.
SEXP wrap_suspects(const Suspects& suspects, const std::vector<ColumnSummary>& columns) {
  if (!suspects.totals_row && suspects.wild.empty() && suspects.skewed.empty()) return R_NilValue;
  Rcpp::NumericVector farthest(columns.size());
  std::transform(columns.begin(), columns.end(), farthest.begin(),
                 [](const ColumnSummary& column) { return column.farthest; });
  return named_list(
      {{"totals_row", suspects.totals_row
                          ? SEXP{wrap_positions({static_cast<int>(*suspects.totals_row)})}
                          : R_NilValue},
       {"wild", SEXP{wrap_positions(suspects.wild)}},
       {"skewed", SEXP{wrap_positions(suspects.skewed)}},
       {"farthest", SEXP{farthest}}});
}

}  // namespace

// The `moments` of an as_table(), its `suspects`, and how the estimate came about.
// [[Rcpp::export(rng = false)]]
SEXP table_moments_cpp(SEXP table, SEXP method, SEXP missing, SEXP control) {
  return run(control, [&](Control& core) {
    const Table values = table_view(table);
    const CorMethod chosen = cor_method(CHAR(Rf_asChar(method)));
    const SampleMoments sample = estimate_moments(values, chosen, core);
    std::optional<Definiteness> rank;
    if (values.rows > values.columns.size() || sample.pair_n.size() > 0) {
      rank = definiteness(sample.cor, core);
    }
    const std::vector<ColumnSummary> none;
    const Suspects suspects =
        find_suspects(values, chosen == CorMethod::kPearson ? sample.columns : none);

    const Shield dimnames(Rf_allocVector(VECSXP, 2));
    for (const int side : {0, 1}) SET_VECTOR_ELT(dimnames, side, field(table, "names"));
    const Shield cor(wrap_matrix(sample.cor, dimnames));
    const Shield n(Rf_ScalarReal(sample.n));
    return named_list({{"moments", wrap_moments(cor, rank, sample, n, method, table, missing)},
                       {"suspects", wrap_suspects(suspects, sample.columns)},
                       {"ordinal_columns", Rf_ScalarInteger(sample.ordinal_columns)},
                       {"shrinkage", Rf_ScalarReal(sample.shrinkage)},
                       {"repaired_eigenvalue", Rf_ScalarReal(sample.repaired_eigenvalue)}});
  });
}

// The moments in a named square matrix that has every value.
// [[Rcpp::export(rng = false)]]
SEXP matrix_moments_cpp(SEXP square, SEXP n, SEXP missing, SEXP control) {
  return run(control, [&](Control& core) {
    Standardized standardized = standardize_matrix(view(square), core);
    const SEXP dimnames = Rf_getAttrib(square, R_DimNamesSymbol);
    const Shield cor(standardized.cor.size() > 0 ? wrap_matrix(standardized.cor, dimnames)
                                                 : square);
    standardized.cor = {};
    const Definiteness rank = definiteness(view(cor), core);
    if (rank.indefinite) throw Failure("indefinite");
    SampleMoments sample;
    sample.sd = standardized.sd;
    static const SEXP method = constant({"matrix"});
    return wrap_moments(cor, rank, sample, n, method, R_NilValue, missing);
  });
}

// Which columns of a part of a table are skewed, if the whole has `among` columns.
// [[Rcpp::export(rng = false)]]
SEXP skewed_columns_cpp(SEXP table, int among, SEXP control) {
  return run(control, [&](Control& core) -> SEXP {
    const std::vector<ColumnSummary> columns = summarize_columns(table_view(table), core);
    return Rcpp::LogicalVector::import_transform(
        columns.begin(), columns.end(),
        [=](const ColumnSummary& column) { return is_skewed(column, among); });
  });
}

// Minus infinity unless `cor` is positive definite.
// [[Rcpp::export(rng = false)]]
SEXP log_det_cpp(SEXP cor, SEXP control) {
  return run(control, [&](Control& core) -> SEXP {
    return Rf_ScalarReal(definiteness(view(cor), core).log_det);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP partial_cor_cpp(SEXP cor, SEXP control) {
  return run(control, [&](Control& core) -> SEXP {
    std::optional<Inverse> inverse = invert(view(cor), core);
    if (!inverse) throw Failure("singular");
    Eigen::MatrixXd& partial = inverse->matrix;
    scale_to_correlation(partial);
    partial *= -1;
    partial.diagonal().setOnes();
    return wrap_matrix(partial, Rf_getAttrib(cor, R_DimNamesSymbol));
  });
}
