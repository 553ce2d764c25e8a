// Numbers along paths: effects in a DAG, and the parts of a correlation in an undirected graph.

#include <cmath>
#include <vector>

#include "core/causal/effects.h"
#include "core/gaussian/path_weights.h"
#include "core/graph/identification.h"
#include "dag_view.h"

using namespace condep;
using Rcpp::Named;

namespace {

EffectPlan plan_of(const DagView& dag, SEXP ends, Control& control) {
  const NodeSet nodes = nodes_from_r(ends, dag.graph().size());
  return plan_effect(dag.graph(), nodes.at(0), nodes.at(1), dag.marked("latent"),
                     dag.marked("selected"), control);
}

}  // namespace

// The nodes that the effect of ends[1] on ends[2] needs data for, and the edges that lack a slope.
// [[Rcpp::export(rng = false)]]
SEXP plan_effect_cpp(SEXP dag, SEXP ends, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const EffectPlan plan = plan_of(view, ends, c);
    NodeFlags causal = flags_of({plan.total.from, plan.total.to}, view.graph().size());
    NodeSet unidentified;
    for (const Slope& edge : plan.edges) {
      if (edge.regression == Slope::kUnidentified) {
        unidentified.insert(unidentified.end(), {edge.from, edge.to});
      } else {
        causal[edge.from] = causal[edge.to] = true;
      }
    }
    NodeFlags used = causal;
    for (const Regression& regression : plan.regressions) {
      for (const int node : regression.regressors) used[node] = true;
    }
    const int adjusting = plan.total.regression;
    return Rcpp::List::create(
        Named("used") = wrap_positions(nodes_of(used)),
        Named("causal") = wrap_positions(nodes_of(causal)),
        Named("regressors") = wrap_positions(
            adjusting == Slope::kUnidentified ? NodeSet{} : plan.regressions[adjusting].regressors),
        Named("unidentified") = wrap_positions(unidentified));
  });
}

// `owners` has the node of each column of `table`. The rows of the result are the adjusted, total,
// direct and indirect effects, and then the paths.
// [[Rcpp::export(rng = false)]]
SEXP effects_cpp(SEXP dag, SEXP ends, SEXP table, SEXP owners, int max_paths, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const EffectPlan plan = plan_of(view, ends, c);
    const PathList list =
        PathLister(view.graph(), {plan.total.from}, {plan.total.to}, directed_path(), c)
            .take(max_paths);
    std::vector<std::vector<int>> columns(view.graph().size());
    int column = 0;
    for (const int node : nodes_from_r(owners, view.graph().size())) {
      columns[node].push_back(column++);
    }

    const Effects effects = estimate_effects(plan, list.paths, table_view(table), columns, c);
    std::vector<EffectSize> sizes{effects.adjusted, effects.total, effects.direct,
                                  effects.indirect};
    sizes.insert(sizes.end(), effects.paths.begin(), effects.paths.end());
    Rcpp::NumericVector estimates(sizes.size(), NA_REAL);
    Rcpp::NumericVector std_errors(sizes.size(), NA_REAL);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if (std::isnan(sizes[i].estimate)) continue;
      estimates[i] = sizes[i].estimate;
      std_errors[i] = sizes[i].std_error;
    }
    return Rcpp::List::create(Named("estimate") = estimates, Named("std_error") = std_errors,
                              Named("df") = effects.adjusted_df,
                              Named("paths") = path_texts(list, view.names(), kArrows, c),
                              Named("complete") = list.complete);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP path_weights_cpp(SEXP edges, SEXP ends, Rcpp::CharacterVector names,
                      Rcpp::NumericMatrix fitted, Rcpp::NumericMatrix precision, int max_paths,
                      SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const int size = fitted.nrow();
    if (fitted.ncol() != size || precision.size() != fitted.size() || names.size() != size)
      fail_damaged_graph();
    const MixedGraph graph = MixedGraph::symmetric(size, edges_from_r(edges, size, false));
    const NodeSet nodes = nodes_from_r(ends, size);
    const PathList list =
        PathLister(graph, {nodes.at(0)}, {nodes.at(1)}, directed_path(), c).take(max_paths);
    std::vector<int> lengths;
    for (const Path& path : list.paths) lengths.push_back(static_cast<int>(path.nodes.size()));
    return Rcpp::List::create(
        Named("path") = path_texts(list, STRING_PTR_RO(names), {"--", "--", "--"}, c),
        Named("length") = lengths, Named("complete") = list.complete,
        Named("weight") = path_weights(list.paths, fitted.begin(), precision.begin(), size, c));
  });
}
