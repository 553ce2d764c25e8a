// What paths carry: dependence and effects in a DAG, and correlation in an undirected graph.

#include <string>
#include <vector>

#include "core/causal/effects.h"
#include "core/gaussian/path_weights.h"
#include "core/graph/explanation.h"
#include "core/graph/identification.h"
#include "core/support/failure.h"
#include "dag_view.h"

using namespace condep;

namespace {

EffectPlan plan_of(const DagView& dag, SEXP ends, Control& control) {
  const NodeSet nodes = nodes_from_r(ends, dag.graph().size());
  return plan_effect(dag.graph(), nodes.at(0), nodes.at(1), dag.marked("latent"),
                     dag.marked("selected"), control);
}

SEXP instruments_to_r(const InstrumentSet& set) {
  return named_list({{"instruments", SEXP{wrap_positions(set.instruments)}},
                     {"given", SEXP{wrap_positions(set.given)}}});
}

Rcpp::IntegerVector path_lengths(const PathList& list) {
  Rcpp::IntegerVector lengths = new_vector<INTSXP>(list.paths.size());
  for (std::size_t i = 0; i < list.paths.size(); ++i) lengths[i] = list.paths[i].nodes.size();
  return lengths;
}

/// A row for each node of each path. Steps and junctions count from 1, in the order of their enums.
SEXP steps_to_r(const PathList& list, const Explanation& explanation, Control& control) {
  std::size_t count = 0;
  for (const Path& path : list.paths) count += path.nodes.size();
  Rcpp::IntegerVector nodes = new_vector<INTSXP>(count);
  Rcpp::IntegerVector arrows = new_vector<INTSXP>(count);
  Rcpp::IntegerVector junctions = new_vector<INTSXP>(count);
  Rcpp::LogicalVector blocks = new_vector<LGLSXP>(count);
  Rcpp::IntegerVector opened_by = new_vector<INTSXP>(count);
  R_xlen_t row = 0;
  for (const Path& path : list.paths) {
    control.check();
    for (std::size_t i = 0; i < path.nodes.size(); ++i, ++row) {
      const Passage passage = explanation.passage(path, i);
      nodes.begin()[row] = path.nodes[i] + 1;
      arrows.begin()[row] =
          i < path.steps.size() ? static_cast<int>(path.steps[i]) + 1 : NA_INTEGER;
      junctions.begin()[row] = static_cast<int>(passage.junction) + 1;
      blocks.begin()[row] = passage.blocks;
      opened_by.begin()[row] = passage.opened_by < 0 ? NA_INTEGER : passage.opened_by + 1;
    }
  }
  return named_list({{"node", SEXP{nodes}},
                     {"arrow", SEXP{arrows}},
                     {"junction", SEXP{junctions}},
                     {"blocks", SEXP{blocks}},
                     {"opened_by", SEXP{opened_by}}});
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP explain_cpp(SEXP dag, SEXP question, std::string paths, int max_paths, SEXP control) {
  return run(control, [&](Control& c) {
    const DagView view(dag, c);
    const Question q = question_from_r(question, view.graph().size());
    const Explanation explanation(view.graph(), q);
    const PathKind kind =
        paths == "all" ? PathKind::kAll : (paths == "open" ? PathKind::kOpen : PathKind::kBiasing);
    const PathList list = explanation.paths(kind, max_paths, c);
    return named_list({{"separated", Rcpp::wrap(d_separated(view.graph(), q))},
                       {"complete", Rcpp::wrap(list.complete)},
                       {"path", SEXP{path_texts(list, view.names(), c)}},
                       {"length", SEXP{path_lengths(list)}},
                       {"steps", steps_to_r(list, explanation, c)}});
  });
}

// Joins the UTF-8 `words` in runs of the given `lengths`, which add up to their number.
// [[Rcpp::export(rng = false)]]
SEXP join_runs_cpp(SEXP words, Rcpp::IntegerVector lengths, std::string separator, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const Rcpp::CharacterVector texts = new_vector<STRSXP>(lengths.size());
    const SEXP* word = STRING_PTR_RO(words);
    std::string text;
    for (R_xlen_t i = 0; i < lengths.size(); ++i) {
      c.check();
      text.clear();
      for (int k = 0; k < lengths[i]; ++k) (k > 0 ? text += separator : text) += CHAR(*word++);
      SET_STRING_ELT(texts, i, Rf_mkCharCE(text.c_str(), CE_UTF8));
    }
    return texts;
  });
}

// For the effect of ends[1] on ends[2]: both ends of each edge without a slope, and the fields of
// an EffectPlan that decide which columns are read.
// [[Rcpp::export(rng = false)]]
SEXP plan_effect_cpp(SEXP dag, SEXP ends, SEXP control) {
  return run(control, [&](Control& c) {
    const EffectPlan plan = plan_of(DagView(dag, c), ends, c);
    NodeSet unidentified;
    for (const Slope& edge : plan.edges) {
      if (edge.regression != Slope::kUnidentified) continue;
      unidentified.insert(unidentified.end(), {edge.from, edge.to});
    }
    const int total = plan.total.regression;
    const NodeSet adjusting =
        total == Slope::kUnidentified ? NodeSet{} : plan.regressions[total].regressors;
    return named_list(
        {{"edges", Rcpp::wrap(static_cast<int>(plan.edges.size()))},
         {"unidentified", SEXP{wrap_positions(unidentified)}},
         {"mediators", SEXP{wrap_positions(plan.mediators)}},
         {"regressors", SEXP{wrap_positions(regression_nodes(plan))}},
         {"adjusting", SEXP{wrap_positions(adjusting)}},
         {"instrumental", instruments_to_r(plan.instruments.value_or(InstrumentSet{}))}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP instruments_cpp(SEXP dag, int x, int y, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag, c);
    const auto sets = find_instruments(view.graph(), x - 1, y - 1, view.marked("latent"),
                                       view.marked("selected"), c);
    Rcpp::List list = new_vector<VECSXP>(sets.size());
    for (std::size_t i = 0; i < sets.size(); ++i) list[i] = instruments_to_r(sets[i]);
    return list;
  });
}

// `owners` has the node of each column of `table`; a column that is no node's has the next number.
// `by` is such a number, or 0. Each column of the result's `rows` is an EffectRow.
// [[Rcpp::export(rng = false)]]
SEXP effects_cpp(SEXP dag, SEXP ends, SEXP table, SEXP owners, SEXP adjusting, bool flexible,
                 int by, double level, bool parts, int max_paths, SEXP control) {
  return run(control, [&](Control& c) {
    const DagView view(dag, c);
    const int nodes = view.graph().size() + 1;
    const EffectPlan plan = plan_of(view, ends, c);
    const PathList list =
        PathLister(view.graph(), {plan.total.from}, {plan.total.to}, directed_path(), c)
            .take(max_paths);
    EffectRequest request{flexible, {}, {by - 1, level}, parts};
    if (!Rf_isNull(adjusting)) request.adjusting = nodes_from_r(adjusting, nodes);
    const auto rows = estimate_effects(plan, list.paths, request, table_view(table),
                                       nodes_from_r(owners, nodes), nodes, c);
    Rcpp::NumericMatrix numbers = new_matrix<REALSXP>(EffectRow{}.numbers().size(), rows.size());
    double* cell = numbers.begin();
    for (const EffectRow& row : rows) {
      for (const double number : row.numbers()) *cell++ = nan_to_na(number);
    }
    return named_list({{"rows", SEXP{numbers}},
                       {"paths", SEXP{path_texts(list, view.names(), c)}},
                       {"complete", Rcpp::wrap(list.complete)}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP path_weights_cpp(SEXP edges, SEXP ends, Rcpp::CharacterVector names,
                      Rcpp::NumericMatrix fitted, Rcpp::NumericMatrix precision, int max_paths,
                      SEXP control) {
  return run(control, [&](Control& c) {
    const int size = fitted.nrow();
    if (fitted.ncol() != size || precision.size() != fitted.size() || names.size() != size) {
      throw Failure("damaged_graph");
    }
    const MixedGraph graph = undirected_from_r(edges, size, c);
    const NodeSet nodes = nodes_from_r(ends, size);
    const PathList list =
        PathLister(graph, {nodes.at(0)}, {nodes.at(1)}, any_path(), c).take(max_paths);
    const auto weights = path_weights(list.paths, fitted.begin(), precision.begin(), size, c);
    return named_list({{"path", SEXP{path_texts(list, STRING_PTR_RO(names), c)}},
                       {"length", SEXP{path_lengths(list)}},
                       {"complete", Rcpp::wrap(list.complete)},
                       {"weight", SEXP{to_vector<REALSXP>(weights)}}});
  });
}
