#include <algorithm>
#include <string>
#include <utility>

#include "bind_ggm.h"
#include "core/gaussian/search/select.h"
#include "core/resample/bootstrap.h"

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

/// Moves that can be made one after another, starting from `graph`.
std::vector<Move> moves_from(const Rcpp::IntegerMatrix& pairs, const Rcpp::LogicalVector& adds,
                             UndirectedGraph graph) {
  std::vector<Move> moves;
  for (const Pair& edge : pairs_from(pairs, graph.size())) {
    const Move move{edge, adds.at(moves.size()) == TRUE};
    if (move.adds == graph.has_edge(edge.from, edge.to)) fail_damaged_result();
    graph = moved(std::move(graph), {move});
    moves.push_back(move);
  }
  return moves;
}

Procedure procedure_from(const Rcpp::List& job, int size) {
  const Rcpp::List options = job["procedure"];
  const auto name = Rcpp::as<std::string>(options["name"]);
  if (name == "select") return selecting(select_options_from(options, size));
  if (name == "prune") return pruning(prune_options_from(options, size));
  return fitting(UndirectedGraph(size, pairs_from(job["edges"], size)));
}

Resampler resampler_from(const Rcpp::List& job, int size, Control& control) {
  if (Rf_isNull(job["table"])) {
    return gaussian_resampler(square_from(job["model"], size), Rcpp::as<double>(job["n"]), control);
  }
  const Table table = table_view(job["table"]);
  if (table.columns.size() != static_cast<std::size_t>(size)) fail_damaged_result();
  const CorMethod method = cor_method(Rcpp::as<std::string>(job["method"]));
  const auto type = Rcpp::as<std::string>(job["type"]);
  if (type == "rows") return row_resampler(table, method, control);
  if (type == "case_drop") {
    return subset_resampler(table, method, Rcpp::as<std::vector<int>>(job["kept_rows"]), control);
  }
  return model_resampler(square_from(job["model"], size), table, method, control);
}

Rcpp::List wrap_replicates(const std::vector<Replicate>& replicates, Control& control) {
  std::vector<int> counts;
  std::vector<std::string> failures;
  int total = 0;
  for (const Replicate& each : replicates) {
    total += counts.emplace_back(static_cast<int>(each.edges.size()));
    failures.push_back(each.failure);
  }
  Rcpp::IntegerMatrix edges(Rcpp::no_init(total, 2));
  Rcpp::NumericVector partial_cors(Rcpp::no_init(total));
  int* from = edges.begin();
  int* to = from + total;
  double* partial_cor = partial_cors.begin();
  for (const Replicate& each : replicates) {
    control.check();
    for (const Pair& edge : each.edges) *from++ = edge.from + 1, *to++ = edge.to + 1;
    partial_cor = std::copy(each.partial_cors.begin(), each.partial_cors.end(), partial_cor);
  }
  return Rcpp::List::create(Named("count") = counts, Named("failure") = failures,
                            Named("edges") = edges, Named("pcor") = partial_cors);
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
        Named("proved") = selection.proved);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP replay_moves_cpp(Rcpp::List named, Rcpp::IntegerMatrix start, Rcpp::IntegerMatrix pairs,
                      Rcpp::LogicalVector adds, SEXP settings) {
  return run(settings, [&](Control& control) {
    const Moments moments = moments_from(named);
    const int size = static_cast<int>(moments.cor.rows());
    const Sample sample(moments.cor, Rcpp::as<double>(named["log_det"]));
    const UndirectedGraph graph(size, pairs_from(start, size));
    const std::vector<MoveEffect> effects =
        replay(moments, sample, graph, moves_from(pairs, adds, graph), control);
    Rcpp::NumericMatrix result(static_cast<int>(effects.size()), 3);
    for (std::size_t k = 0; k < effects.size(); ++k) {
      result(k, 0) = effects[k].pcor;
      result(k, 1) = finite_or_na(effects[k].deviance);
      result(k, 2) = effects[k].step_deviance;
    }
    return result;
  });
}

// `job` comes from bootstrap_job() in R. The resamples count from 1.
// [[Rcpp::export(rng = false)]]
SEXP bootstrap_cpp(Rcpp::List job, int first, int last, SEXP settings) {
  return run(settings, [&](Control& control) {
    const int size = Rcpp::as<int>(job["size"]);
    const auto seed = static_cast<std::uint64_t>(Rcpp::as<double>(job["seed"]));
    return wrap_replicates(bootstrap(resampler_from(job, size, control), procedure_from(job, size),
                                     seed, first - 1, last - first + 1, control),
                           control);
  });
}
