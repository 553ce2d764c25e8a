#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "bind_pair.h"
#include "core/information/entropy/bins.h"
#include "core/information/entropy/mutual_information.h"
#include "core/information/mic/mic.h"
#include "host.h"

using namespace condep;

namespace {

// What the search for neighbours takes for each value, at least.
constexpr double kSearchNanoseconds = 40;

// A grid has no more cells or candidate cuts than there are rows.
constexpr int kRowsBelowEveryLimit = 1000;

MicOptions mic_options(SEXP exponent, SEXP clumps, const std::string& estimator) {
  return {Rf_asReal(exponent), Rf_asReal(clumps),
          estimator == "e" ? MicEstimator::kE : MicEstimator::kApprox};
}

InformationMethod information_method(const std::string& method) {
  if (method == "discrete" || method == "bins") return InformationMethod::kDiscrete;
  if (method == "kde") return InformationMethod::kKernel;
  return method == "knn" ? InformationMethod::kNeighbours : InformationMethod::kAuto;
}

// Each line lies halfway between the values on its two sides.
SEXP line_values(const std::vector<int>& lines, const RankedColumn& column, const double* values) {
  const SEXP result = Rf_allocVector(REALSXP, static_cast<R_xlen_t>(lines.size()));
  std::transform(lines.begin(), lines.end(), REAL(result), [&](int below) {
    return values[column.order[below - 1]] / 2 + values[column.order[below]] / 2;
  });
  return result;
}

SEXP score_matrix(const CharacteristicMatrix& matrix) {
  const int side = matrix.budget() / 2 - 1;
  const SEXP result = Rf_allocMatrix(REALSXP, side, side);
  double* scores = REAL(result);
  std::fill_n(scores, XLENGTH(result), NA_REAL);
  matrix.for_each_shape(
      [&](Shape shape) { scores[shape.x_bins - 2 + side * (shape.y_bins - 2)] = matrix[shape]; });
  return result;
}

std::vector<double> doubles_in(SEXP numbers) {
  const R_xlen_t count = XLENGTH(numbers);
  if (TYPEOF(numbers) == REALSXP) return {REAL_RO(numbers), REAL_RO(numbers) + count};
  std::vector<double> values(count);
  const int missing = NA_INTEGER;
  std::transform(INTEGER_RO(numbers), INTEGER_RO(numbers) + count, values.begin(),
                 [missing](int value) { return value == missing ? NA_REAL : value; });
  return values;
}

template <class Value>
SEXP named_vector(SEXP names, std::initializer_list<Value> values) {
  const Shield result(Rcpp::wrap(values.begin(), values.end()));
  Rf_setAttrib(result, R_NamesSymbol, names);
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
int grid_budget_cpp(int points, double exponent) { return grid_budget(points, exponent); }

// [[Rcpp::export(rng = false)]]
SEXP mic_cpp(SEXP x, SEXP y, SEXP data, SEXP exponent, SEXP clumps, const std::string& estimator,
             SEXP control) {
  const SEXP call = field(control, "frame");
  const Shield pair(dependence_columns_cpp(x, y, R_NilValue, data, false, call));
  const SEXP rows = field(pair, "rows");
  if (Rf_asInteger(rows) > kRowsBelowEveryLimit) {
    call_r("check_mic_size", {rows, exponent, clumps, call});
  }
  return run(control, [&](Control& core) {
    const std::vector<RankedColumn> columns = rank_columns(coded_table_view(pair), core);
    MicWorkspace workspace(mic_options(exponent, clumps, estimator), core);
    return Rcpp::wrap(nan_to_na(workspace.mic(columns[0], columns[1])));
  });
}

// `pair` has no missing values. NULL with too few rows.
// [[Rcpp::export(rng = false)]]
SEXP mic_fit_cpp(SEXP pair, SEXP exponent, SEXP clumps, const std::string& estimator,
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
    static const SEXP statistics = constant({"mic", "mas", "mev", "mcn", "tic", "gmic", "mic_r2"});
    static const SEXP axes = constant({"x_bins", "y_bins"});
    return named_list(
        {{"statistics", named_vector(statistics, {all.mic, all.mas, all.mev, all.mcn, all.tic,
                                                  all.gmic, all.mic - linear})},
         {"matrix", score_matrix(*matrix)},
         {"shape", named_vector(axes, {shape.x_bins, shape.y_bins})},
         {"x_lines", line_values(grid.x_lines, columns[0], table.columns[0])},
         {"y_lines", line_values(grid.y_lines, columns[1], table.columns[1])}});
  });
}

// `table` holds x, y and the given columns, and no missing values unless `bins` is NULL. Returns
// the estimate and the number of copied rows.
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
      return Rcpp::wrap(std::vector<double>{nan_to_na(*information), 0});
    }
    const bool searches = method == "auto" || method == "knn";
    const std::vector<RankedColumn> ranked =
        rank_columns(view, core, searches ? kSearchNanoseconds : 0);
    RankedColumns columns;
    for (const RankedColumn& column : ranked) columns.push_back(&column);
    std::rotate(columns.begin() + 1, columns.begin() + 2, columns.end());
    InformationWorkspace workspace({information_method(method), neighbours}, core);
    const double information = nan_to_na(workspace.estimate(columns));
    return Rcpp::wrap(std::vector<double>{information, static_cast<double>(workspace.copies())});
  });
}

// The sum of a table, its least entry, and whether all are whole. All are NA if one is not finite.
// [[Rcpp::export(rng = false)]]
SEXP table_summary_cpp(SEXP table) {
  constexpr double kAlwaysWhole = 0x1p52;
  std::vector<double> summary(3, NA_REAL);
  double total = 0;
  double least = 0;
  bool whole = true;
  for (const double count : doubles_in(table)) {
    if (!std::isfinite(count)) return Rcpp::wrap(summary);
    total += count;
    least = std::min(least, count);
    whole = whole && (std::abs(count) >= kAlwaysWhole || count == static_cast<std::int64_t>(count));
  }
  summary = {total, least, static_cast<double>(whole)};
  return Rcpp::wrap(summary);
}

// [[Rcpp::export(rng = false)]]
double table_information_cpp(SEXP counts, bool less_chance) {
  return at_least_zero(table_information(doubles_in(counts).data(), Rf_nrows(counts),
                                         Rf_ncols(counts), less_chance));
}
