#include <algorithm>
#include <string>
#include <vector>

#include "core/information/entropy/bins.h"
#include "core/information/entropy/mutual_information.h"
#include "core/information/mic/mic.h"
#include "host.h"

using namespace condep;

namespace {

// What the search for neighbours takes for each value, at least.
constexpr double kSearchNanoseconds = 40;

MicOptions mic_options(double exponent, double clumps, const std::string& estimator) {
  return {exponent, clumps, estimator == "e" ? MicEstimator::kE : MicEstimator::kApprox};
}

InformationMethod information_method(const std::string& method) {
  if (method == "discrete" || method == "bins") return InformationMethod::kDiscrete;
  if (method == "kde") return InformationMethod::kKernel;
  return method == "knn" ? InformationMethod::kNeighbours : InformationMethod::kAuto;
}

// Each line lies halfway between the values on its two sides.
Rcpp::RObject line_values(const std::vector<int>& lines, const RankedColumn& column,
                          const double* values) {
  auto result = new_vector<REALSXP>(lines.size());
  std::transform(lines.begin(), lines.end(), result.begin(), [&](int below) {
    return values[column.order[below - 1]] / 2 + values[column.order[below]] / 2;
  });
  return Rcpp::RObject(result);
}

Rcpp::RObject score_matrix(const CharacteristicMatrix& matrix) {
  const int side = matrix.budget() / 2 - 1;
  auto scores = new_matrix<REALSXP>(side, side);
  std::fill(scores.begin(), scores.end(), NA_REAL);
  matrix.for_each_shape(
      [&](Shape shape) { scores(shape.x_bins - 2, shape.y_bins - 2) = matrix[shape]; });
  return Rcpp::RObject(scores);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
int grid_budget_cpp(int points, double exponent) { return grid_budget(points, exponent); }

// [[Rcpp::export(rng = false)]]
SEXP mic_cpp(SEXP pair, double exponent, double clumps, const std::string& estimator,
             SEXP control) {
  return run(control, [&](Control& core) {
    const std::vector<RankedColumn> columns = rank_columns(coded_table_view(pair), core);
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
    const double linear = squared_correlation(table.columns[0], table.columns[1], table.rows);
    return named_list(
        {{"statistics", Rcpp::wrap(std::vector<double>{all.mic, all.mas, all.mev, all.mcn, all.tic,
                                                       all.gmic, all.mic - linear})},
         {"matrix", score_matrix(*matrix)},
         {"shape", Rcpp::wrap(std::vector<int>{shape.x_bins, shape.y_bins})},
         {"x_lines", line_values(grid.x_lines, columns[0], table.columns[0])},
         {"y_lines", line_values(grid.y_lines, columns[1], table.columns[1])}});
  });
}

// `table` holds x, y and the given columns, and no missing values with `bins` or counts. NULL if
// counted rows must be written out.
// [[Rcpp::export(rng = false)]]
SEXP mutual_info_cpp(SEXP table, const std::string& method, SEXP bins, int neighbours,
                     SEXP control) {
  return run(control, [&](Control& core) {
    Table view = Rf_isNull(bins) ? coded_table_view(table) : table_view(table);
    std::vector<std::vector<int>> binned;
    for (std::size_t j = 0; !Rf_isNull(bins) && j < view.columns.size(); ++j) {
      if (view.kinds[j] == ColumnKind::kCategory) continue;
      core.check();
      binned.push_back(equal_width_bins(view.columns[j], view.rows, Rf_asInteger(bins)));
      view.codes[j] = binned.back().data();
      view.columns[j] = nullptr;
    }
    if (const auto information = information_of_codes(view, information_method(method))) {
      return Rcpp::wrap(nan_to_na(*information));
    }
    const bool searches = method == "auto" || method == "knn";
    const std::vector<RankedColumn> ranked =
        rank_columns(view, core, searches ? kSearchNanoseconds : 0);
    RankedColumns columns;
    for (const RankedColumn& column : ranked) columns.push_back(&column);
    std::rotate(columns.begin() + 1, columns.begin() + 2, columns.end());
    if (const double* counts = view.roles.counts) {
      const auto information = information_of_counts(columns, counts, information_method(method));
      return information ? Rcpp::wrap(nan_to_na(*information)) : R_NilValue;
    }
    InformationWorkspace workspace({information_method(method), neighbours}, core);
    return Rcpp::wrap(nan_to_na(workspace.estimate(columns)));
  });
}

// [[Rcpp::export(rng = false)]]
double table_information_cpp(Rcpp::NumericMatrix counts, bool less_chance) {
  return at_least_zero(
      table_information(counts.begin(), counts.nrow(), counts.ncol(), less_chance));
}
