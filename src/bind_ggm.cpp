#include "bind_ggm.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/gaussian/draw.h"
#include "core/gaussian/fit/fit.h"
#include "core/gaussian/fit/goodness.h"
#include "core/moments/sample_size.h"

namespace condep {
namespace {

Rcpp::List wrap_steps(const std::vector<PruneStep>& steps) {
  const auto column = [&](double PruneStep::*field) {
    return Rcpp::NumericVector::import_transform(
        steps.begin(), steps.end(),
        [=](const PruneStep& step) { return finite_or_na(step.*field); });
  };
  std::vector<Pair> edges;
  std::vector<int> verdicts;
  for (const PruneStep& step : steps) {
    edges.push_back(step.edge);
    verdicts.push_back(static_cast<int>(step.verdict) + 1);
  }
  return Rcpp::List::create(Rcpp::Named("pairs") = wrap_pairs(edges),
                            Rcpp::Named("verdict") = verdicts,
                            Rcpp::Named("pcor") = column(&PruneStep::pcor),
                            Rcpp::Named("deviance") = column(&PruneStep::deviance),
                            Rcpp::Named("start_deviance") = column(&PruneStep::start_deviance),
                            Rcpp::Named("step_deviance") = column(&PruneStep::step_deviance));
}

}  // namespace

Eigen::MatrixXd square_from(const Rcpp::NumericMatrix& matrix, Eigen::Index size) {
  if (matrix.nrow() != size || matrix.ncol() != size) fail_damaged_result();
  return Eigen::Map<const Eigen::MatrixXd>(matrix.begin(), size, size);
}

SEXP wrap_matrix(const Eigen::MatrixXd& matrix, SEXP dimnames) {
  if (matrix.size() == 0) return R_NilValue;
  const Shield result(
      Rf_allocMatrix(REALSXP, static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols())));
  std::copy_n(matrix.data(), matrix.size(), REAL(result));
  Rf_setAttrib(result, R_DimNamesSymbol, dimnames);
  return result;
}

Moments moments_from(const Rcpp::List& moments) {
  const Rcpp::NumericMatrix cor = moments["cor"];
  Moments result;
  result.cor = square_from(cor, cor.nrow());
  result.n = Rcpp::as<double>(moments["n"]);
  if (moments.containsElementNamed("pair_n") && !Rf_isNull(moments["pair_n"])) {
    result.pair_n = square_from(moments["pair_n"], cor.nrow());
  }
  return result;
}

std::vector<Pair> pairs_from(const Rcpp::IntegerMatrix& pairs, int size) {
  if (pairs.ncol() != 2) fail_damaged_result();
  std::vector<Pair> result(pairs.nrow());
  for (int k = 0; k < pairs.nrow(); ++k) {
    const int from = pairs(k, 0);
    const int to = pairs(k, 1);
    if (std::min(from, to) < 1 || std::max(from, to) > size || from == to) {
      fail_damaged_result();
    }
    result[k] = {from - 1, to - 1};
  }
  return result;
}

Rcpp::IntegerMatrix wrap_pairs(const std::vector<Pair>& pairs) {
  Rcpp::IntegerMatrix result(static_cast<int>(pairs.size()), 2);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    result(k, 0) = pairs[k].from + 1;
    result(k, 1) = pairs[k].to + 1;
  }
  return result;
}

UndirectedGraph graph_from(SEXP edges, const Rcpp::IntegerMatrix& dropped, int size) {
  const UndirectedGraph gaps(size, pairs_from(dropped, size));
  if (Rf_isNull(edges)) return gaps.complement();
  std::vector<Pair> pairs = pairs_from(edges, size);
  const auto is_gap = [&](const Pair& pair) { return gaps.has_edge(pair.from, pair.to); };
  pairs.erase(std::remove_if(pairs.begin(), pairs.end(), is_gap), pairs.end());
  return {size, pairs};
}

PruneOptions prune_options_from(const Rcpp::List& options, int size) {
  PruneOptions result;
  result.start = graph_from(R_NilValue, options["dropped"], size);
  result.kept = UndirectedGraph(size, pairs_from(options["kept"], size));
  result.alpha = Rcpp::as<double>(options["alpha"]);
  result.max_pcor = Rcpp::as<double>(options["max_pcor"]);
  result.allow_isolated = Rcpp::as<bool>(options["allow_isolated"]);
  result.rank_by_deviance = Rcpp::as<std::string>(options["rank"]) == "deviance";
  return result;
}

Rcpp::List wrap_estimate(const Estimate& estimate, const Moments& moments, const Sample& sample,
                         const Rcpp::List& named) {
  const SEXP dimnames = Rf_getAttrib(named["cor"], R_DimNamesSymbol);
  return named_list(
      {{"edges", SEXP{wrap_pairs(estimate.graph.edges())}},
       {"fitted", wrap_matrix(estimate.cor, dimnames)},
       {"precision", wrap_matrix(estimate.precision, dimnames)},
       {"log_det", Rf_ScalarReal(estimate.log_det)},
       {"sample_log_det", Rf_ScalarReal(finite_or_na(sample.log_det))},
       {"test_n", Rf_ScalarReal(GapsSize(moments, estimate.graph).n())},
       {"bartlett", Rf_ScalarReal(finite_or_na(bartlett_factor(estimate.graph, moments.n)))}});
}

}  // namespace condep

using namespace condep;

// [[Rcpp::export(rng = false)]]
SEXP fit_graph_cpp(Rcpp::List named, SEXP edges, Rcpp::IntegerMatrix dropped, SEXP start,
                   SEXP settings) {
  return run(settings, [&](Control& control) {
    const Moments moments = moments_from(named);
    const int size = static_cast<int>(moments.cor.rows());
    const Sample sample(moments.cor, Rcpp::as<double>(named["log_det"]));
    UndirectedGraph graph = graph_from(edges, dropped, size);
    const Estimate estimate =
        Rf_isNull(start) ? fit(sample, std::move(graph), control)
                         : refit(sample, std::move(graph), square_from(start, size), control);
    return wrap_estimate(estimate, moments, sample, named);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP prune_cpp(Rcpp::List named, Rcpp::List options, SEXP settings) {
  return run(settings, [&](Control& control) {
    const Moments moments = moments_from(named);
    const Sample sample(moments.cor, Rcpp::as<double>(named["log_det"]));
    const Pruning pruning =
        prune(moments, sample, prune_options_from(options, static_cast<int>(moments.cor.rows())),
              control);
    return Rcpp::List::create(
        Rcpp::Named("estimate") = wrap_estimate(pruning.estimate, moments, sample, named),
        Rcpp::Named("steps") = wrap_steps(pruning.steps));
  });
}

// Zero wherever there is no edge, whatever rounding left in `precision`.
// [[Rcpp::export(rng = false)]]
SEXP fitted_partial_cor_cpp(SEXP precision, SEXP edges, SEXP settings) {
  return run(settings, [&](Control&) -> SEXP {
    const Rcpp::NumericMatrix k(precision);
    if (k.nrow() != k.ncol()) fail_damaged_result();
    Rcpp::NumericMatrix partial(k.nrow(), k.nrow());
    for (int i = 0; i < k.nrow(); ++i) partial(i, i) = 1;
    for (const auto [i, j] : pairs_from(edges, k.nrow())) {
      partial(i, j) = partial(j, i) =
          -k(i, j) * (1 / std::sqrt(k(i, i))) * (1 / std::sqrt(k(j, j)));
    }
    Rf_setAttrib(partial, R_DimNamesSymbol, Rf_getAttrib(precision, R_DimNamesSymbol));
    return partial;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP goodness_of_fit_cpp(Rcpp::NumericMatrix sample, Rcpp::NumericMatrix precision, SEXP settings) {
  return run(settings, [&](Control& control) {
    const int size = sample.nrow();
    return Rcpp::wrap(goodness_of_fit(square_from(sample, size).data(),
                                      square_from(precision, size).data(), size, control));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP draw_gaussian_cpp(Rcpp::NumericMatrix cor, Rcpp::NumericVector mean, Rcpp::NumericVector sd,
                       int rows, double seed, SEXP settings) {
  return run(settings, [&](Control& control) {
    if (mean.size() != cor.ncol() || sd.size() != cor.ncol()) fail_damaged_result();
    Rcpp::List result(cor.ncol());
    std::vector<double*> columns;
    for (int j = 0; j < cor.ncol(); ++j) {
      result[j] = Rcpp::NumericVector(Rcpp::no_init(rows));
      columns.push_back(REAL(result[j]));
    }
    RandomStream random(static_cast<std::uint64_t>(seed), 0);
    GaussianSampler(square_from(cor, cor.ncol()), control).draw(columns, rows, random, control);
    for (int j = 0; j < cor.ncol(); ++j) {
      Eigen::Map<Eigen::ArrayXd> column(columns[j], rows);
      column = mean[j] + sd[j] * column;
      control.check();
    }
    return result;
  });
}
