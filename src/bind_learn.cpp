#include <algorithm>
#include <string>
#include <vector>

#include "bind_ggm.h"
#include "bind_resample.h"
#include "core/causal/learn/learn.h"

using namespace condep;

namespace {

std::vector<std::vector<int>> parents_from(SEXP edges, int size) {
  std::vector<std::vector<int>> parents(size);
  for (const Pair& edge : pairs_from(edges, size)) parents[edge.to].push_back(edge.from);
  for (std::vector<int>& each : parents) {
    std::sort(each.begin(), each.end());
    each.erase(std::unique(each.begin(), each.end()), each.end());
  }
  return parents;
}

/// From learning_options() in R.
LearnOptions learn_options_from(SEXP options, Control& control) {
  const auto number = [&](const char* name) { return Rcpp::as<double>(field(options, name)); };
  const auto tiers = Rcpp::as<std::vector<int>>(field(options, "tiers"));
  const int size = static_cast<int>(tiers.size());
  // The search relies on an order that the required edges allow, and a stored result may lack one.
  std::vector<Edge> kept;
  for (const Pair& edge : pairs_from(field(options, "kept"), size)) {
    kept.push_back({edge.from, edge.to});
  }
  MixedGraph::acyclic(size, kept, control);
  return {{tiers, parents_from(field(options, "kept"), size),
           parents_from(field(options, "dropped"), size)},
          {number("gamma"), number("strictness")},
          Rcpp::as<int>(field(options, "restarts")),
          static_cast<std::size_t>(number("memory"))};
}

/// The first column of each node, and then the number of `columns`.
std::vector<int> starts_from(SEXP options, std::size_t columns) {
  std::vector<int> starts{0};
  for (const int width : Rcpp::as<std::vector<int>>(field(options, "widths"))) {
    if (width < 1) fail_damaged_result();
    starts.push_back(starts.back() + width);
  }
  if (static_cast<std::size_t>(starts.back()) != columns ||
      static_cast<R_xlen_t>(starts.size()) != Rf_xlength(field(options, "tiers")) + 1) {
    fail_damaged_result();
  }
  return starts;
}

/// Each pair has its lower node first, and the value 1 for ->, -1 for <- and 0 for --.
Replicate directions_of(const LearnedDag& dag) {
  Replicate found;
  for (const Edge& edge : dag.edges) {
    found.edges.push_back({std::min(edge.from, edge.to), std::max(edge.from, edge.to)});
    found.values.push_back(!edge.is_directed() ? 0 : edge.from < edge.to ? 1 : -1);
  }
  return found;
}

}  // namespace

// `moments` are as_moments(), or NULL for a `table` of categories.
// [[Rcpp::export(rng = false)]]
SEXP learn_cpp(SEXP moments, SEXP table, SEXP options, SEXP control) {
  return run(control, [&](Control& c) {
    const LearnOptions chosen = learn_options_from(options, c);
    LearnedDag dag;
    if (Rf_isNull(moments)) {
      dag = learn_categories(table_view(table), chosen, c);
    } else {
      const Moments read = moments_from(moments, c);
      dag = learn_linear(read, starts_from(options, read.cor.cols()), chosen, c);
    }
    const Replicate found = directions_of(dag);
    return named_list({{"pairs", SEXP{wrap_pairs(found.edges)}},
                       {"direction", SEXP{to_vector<REALSXP>(found.values)}},
                       {"score", Rcpp::wrap(dag.score)}});
  });
}

// `job` comes from learning_job() in R.
// [[Rcpp::export(rng = false)]]
SEXP learn_bootstrap_cpp(Rcpp::List job, int first, int last, SEXP control) {
  return run(control, [&](Control& c) {
    const SEXP options = field(job, "options");
    LearnOptions chosen = learn_options_from(options, c);
    chosen.most_bytes /= c.workers(last - first + 1, 1e9);
    const SEXP rows = field_or_null(job, "table");
    const std::vector<int> starts = starts_from(
        options, Rf_isNull(rows) ? Rcpp::as<int>(job["size"]) : table_view(rows).columns.size());
    if (Rf_isNull(rows)) {
      const auto learn = [&](const SampleMoments& moments, RandomStream&, Control& worker) {
        return directions_of(learn_linear(moments, starts, chosen, worker));
      };
      return bootstrap_moments(job, first, last, learn, c);
    }
    const auto method = Rcpp::as<std::string>(job["method"]);
    const auto learn = [&](const Table& table, const Table& given, RandomStream&, Control& worker) {
      return directions_of(method == "counts" ? learn_categories(table, chosen, worker)
                                              : learn_linear(table, given, cor_method(method),
                                                             starts, chosen, worker));
    };
    return bootstrap_tables(job, first, last, learn, c);
  });
}
