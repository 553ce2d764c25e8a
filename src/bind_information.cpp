#include <algorithm>
#include <string>
#include <vector>

#include "core/information/mic.h"
#include "core/information/mutual_information.h"
#include "host.h"

using namespace condep;

namespace {

MicOptions mic_options(double exponent, double clumps, const std::string& estimator) {
  return {exponent, clumps, estimator == "e" ? MicEstimator::kE : MicEstimator::kApprox};
}

InformationMethod information_method(const std::string& method) {
  if (method == "discrete") return InformationMethod::kDiscrete;
  if (method == "kde") return InformationMethod::kKernel;
  return method == "knn" ? InformationMethod::kNeighbours : InformationMethod::kAuto;
}

// Each line lies halfway between the values on its two sides.
Rcpp::NumericVector line_values(const std::vector<int>& lines, const RankedColumn& column,
                                const double* values) {
  Rcpp::NumericVector result(lines.size());
  std::transform(lines.begin(), lines.end(), result.begin(), [&](int below) {
    return values[column.order[below - 1]] / 2 + values[column.order[below]] / 2;
  });
  return result;
}

Rcpp::NumericMatrix score_matrix(const CharacteristicMatrix& matrix) {
  const int side = matrix.budget() / 2 - 1;
  Rcpp::NumericMatrix scores(side, side);
  scores.fill(NA_REAL);
  matrix.for_each_shape(
      [&](Shape shape) { scores(shape.x_bins - 2, shape.y_bins - 2) = matrix[shape]; });
  return scores;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
int grid_budget_cpp(int points, double exponent) { return grid_budget(points, exponent); }

// [[Rcpp::export(rng = false)]]
SEXP mic_cpp(SEXP pair, double exponent, double clumps, const std::string& estimator,
             SEXP control) {
  return run(control, [&](Control& core) {
    const std::vector<RankedColumn> columns = rank_columns(table_view(pair), core);
    MicWorkspace workspace(mic_options(exponent, clumps, estimator), core);
    return Rcpp::wrap(nan_to_na(workspace.mic(columns[0], columns[1])));
  });
}

// `pair` has no missing values. NULL with too few rows.
// [[Rcpp::export(rng = false)]]
SEXP mic_fit_cpp(SEXP pair, double exponent, double clumps, const std::string& estimator,
                 SEXP control) {
  return run(control, [&](Control& core) -> SEXP {
    const Table table = table_view(pair);
    const std::vector<RankedColumn> columns = rank_columns(table, core);
    MicWorkspace workspace(mic_options(exponent, clumps, estimator), core);
    const CharacteristicMatrix* matrix = workspace.characteristic_matrix(columns[0], columns[1]);
    if (matrix == nullptr) return R_NilValue;
    const MicStatistics all = mic_statistics(*matrix);
    const Shape shape = matrix->best_shape();
    const Grid grid = workspace.grid(shape);
    using Rcpp::Named;
    return Rcpp::List::create(
        Named("statistics") = Rcpp::NumericVector::create(
            Named("mic") = all.mic, Named("mas") = all.mas, Named("mev") = all.mev,
            Named("mcn") = all.mcn, Named("tic") = all.tic, Named("gmic") = all.gmic),
        Named("matrix") = score_matrix(*matrix),
        Named("shape") = Rcpp::IntegerVector::create(shape.x_bins, shape.y_bins),
        Named("x_lines") = line_values(grid.x_lines, columns[0], table.columns[0]),
        Named("y_lines") = line_values(grid.y_lines, columns[1], table.columns[1]));
  });
}

// `table` holds x, y and the given columns. Returns the estimate and the number of copied rows.
// [[Rcpp::export(rng = false)]]
SEXP mutual_info_cpp(SEXP table, const std::string& method, int neighbours, SEXP control) {
  return run(control, [&](Control& core) {
    const std::vector<RankedColumn> ranked = rank_columns(table_view(table), core);
    RankedColumns columns;
    for (const RankedColumn& column : ranked) columns.push_back(&column);
    std::rotate(columns.begin() + 1, columns.begin() + 2, columns.end());
    InformationWorkspace workspace({information_method(method), neighbours}, core);
    const double information = nan_to_na(workspace.estimate(columns));
    return Rcpp::wrap(std::vector<double>{information, static_cast<double>(workspace.copies())});
  });
}

// [[Rcpp::export(rng = false)]]
double table_information_cpp(Rcpp::NumericMatrix counts, bool less_chance) {
  return at_least_zero(
      table_information(counts.begin(), counts.nrow(), counts.ncol(), less_chance));
}
