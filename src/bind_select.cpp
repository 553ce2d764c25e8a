#include <string>
#include <utility>

#include "bind_ggm.h"
#include "core/gaussian/select.h"

using namespace condep;
using Rcpp::Named;

namespace {

/// From the options that ggm_select() stores in a fit's procedure.
SelectOptions select_options_from(const Rcpp::List& options, int size) {
  SelectOptions result;
  result.score = score_kind(Rcpp::as<std::string>(options["score"]));
  if (!Rf_isNull(options["gamma"])) result.gamma = Rcpp::as<double>(options["gamma"]);
  result.kept = UndirectedGraph(size, pairs_from(options["kept"], size));
  result.dropped = UndirectedGraph(size, pairs_from(options["dropped"], size));
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP select_cpp(Rcpp::List named, Rcpp::List procedure, SEXP settings) {
  return run(settings, [&](Control& control) {
    Moments moments = moments_from(named);
    const int size = static_cast<int>(moments.cor.rows());
    const Sample sample(moments.cor, Rcpp::as<double>(named["log_det"]));
    const SelectOptions options = select_options_from(procedure, size);
    // The search has sample sizes of its own; the fit's tests keep the usual ones.
    Eigen::MatrixXd other_pair_n;
    const SEXP sparse_pair_n = named["sparse_pair_n"];
    if (!Rf_isNull(sparse_pair_n)) other_pair_n = square_from(sparse_pair_n, size);
    moments.pair_n.swap(other_pair_n);
    const Selection selection = select(moments, sample, options, control);
    moments.pair_n.swap(other_pair_n);

    std::vector<Pair> pairs;
    std::vector<bool> adds;
    for (const Move& move : selection.moves) {
      pairs.push_back(move.edge);
      adds.push_back(move.adds);
    }
    return Rcpp::List::create(
        Named("estimate") = wrap_estimate(selection.estimate, moments, sample, named),
        Named("pairs") = wrap_pairs(pairs), Named("adds") = adds,
        Named("gamma") = Score(moments, options.score, options.gamma).gamma(),
        Named("from_complete") = selection.from_complete, Named("proved") = selection.proved);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP replay_moves_cpp(Rcpp::List named, Rcpp::IntegerMatrix start, Rcpp::IntegerMatrix pairs,
                      Rcpp::LogicalVector adds, SEXP settings) {
  return run(settings, [&](Control& control) {
    const Moments moments = moments_from(named);
    const int size = static_cast<int>(moments.cor.rows());
    const Sample sample(moments.cor, Rcpp::as<double>(named["log_det"]));
    std::vector<Move> moves;
    for (const Pair& edge : pairs_from(pairs, size))
      moves.push_back({edge, adds.at(moves.size()) == TRUE});
    const std::vector<MoveEffect> effects =
        replay(moments, sample, UndirectedGraph(size, pairs_from(start, size)), moves, control);
    Rcpp::NumericMatrix result(static_cast<int>(effects.size()), 3);
    for (std::size_t k = 0; k < effects.size(); ++k) {
      result(k, 0) = effects[k].pcor;
      result(k, 1) = std::isfinite(effects[k].deviance) ? effects[k].deviance : NA_REAL;
      result(k, 2) = effects[k].step_deviance;
    }
    return result;
  });
}
