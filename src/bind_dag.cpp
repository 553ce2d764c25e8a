// Questions about a graph.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/graph/adjustment.h"
#include "core/graph/explanation.h"
#include "core/graph/lanes.h"
#include "core/graph/relatives.h"
#include "core/graph/separation.h"
#include "core/graph/separators.h"
#include "core/support/failure.h"
#include "dag_view.h"
#include "string_memo.h"

using namespace condep;
using Rcpp::Named;

namespace {

/// Appends the nodes that NULL or a character vector names. False for anything else.
template <class Find>
bool append_named(const Find& find, SEXP names, NodeSet& nodes) {
  if (TYPEOF(names) != STRSXP) return names == R_NilValue;
  const SEXP* strings = STRING_PTR_RO(names);
  for (R_xlen_t i = 0, count = XLENGTH(names); i < count; ++i) {
    nodes.push_back(find(strings[i]));
    if (nodes.back() == kAbsent) return false;
  }
  return true;
}

/// Sorts `a`.
bool overlap(NodeSet& a, const NodeSet& b) {
  std::sort(a.begin(), a.end());
  return std::any_of(b.begin(), b.end(),
                     [&](int node) { return std::binary_search(a.begin(), a.end(), node); });
}

Rcpp::List sets_to_r(const SetList& list) {
  Rcpp::List sets(list.sets.size());
  for (std::size_t i = 0; i < list.sets.size(); ++i) sets[i] = wrap_positions(list.sets[i]);
  return Rcpp::List::create(Named("sets") = sets, Named("complete") = list.complete);
}

/// For a job that is too short to need a Control. NULL if the DAG is damaged.
template <class Job>
SEXP unless_damaged(const Job& job) {
  try {
    return job();
  } catch (const Failure&) {
    return R_NilValue;
  }
}

Effect effect_of(bool direct) { return direct ? Effect::kDirect : Effect::kTotal; }

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP find_nodes_cpp(SEXP dag, SEXP names) {
  return unless_damaged([&]() -> SEXP {
    const DagView view(dag);
    const Shield positions(Rf_allocVector(INTSXP, Rf_xlength(names)));
    for (R_xlen_t i = 0; i < XLENGTH(positions); ++i) {
      const int node = view.find(STRING_ELT(names, i));
      INTEGER(positions)[i] = node == kAbsent ? NA_INTEGER : node + 1;
    }
    return positions;
  });
}

// Takes the user's arguments as they are, since checking them in R would cost more than the
// search. Returns NULL if R must convert or refuse any, or has selected nodes to report.
// [[Rcpp::export(rng = false)]]
SEXP d_separated_by_name_cpp(SEXP dag, SEXP x, SEXP y, SEXP given, int format) {
  return unless_damaged([&]() -> SEXP {
    if (!Rf_inherits(dag, "condep_dag")) return R_NilValue;
    if (Rf_asInteger(field_of(dag, "format", INTSXP)) != format) return R_NilValue;
    const DagView view(dag);
    const auto find = [&](SEXP name) { return view.find(name); };
    Question q;
    q.given.reserve(Rf_length(given));
    const bool is_plain = view.marked("selected").empty() && append_named(find, x, q.x) &&
                          append_named(find, y, q.y) && append_named(find, given, q.given) &&
                          !q.x.empty() && !q.y.empty() && !overlap(q.x, q.y) &&
                          !overlap(q.x, q.given) && !overlap(q.y, q.given);
    return is_plain ? Rf_ScalarLogical(d_separated(view.graph(), q)) : R_NilValue;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP d_separated_cpp(SEXP dag, SEXP question, SEXP control) {
  return run(control, [&](Control&) -> SEXP {
    const DagView view(dag);
    const Question q = question_from_r(question, view.graph().size());
    return Rf_ScalarLogical(d_separated(view.graph(), q));
  });
}

// `x` and `y` are character vectors and `given` a list, all of one length. The first question that
// R must convert or refuse comes back as a Failure.
// [[Rcpp::export(rng = false)]]
SEXP d_separated_each_cpp(SEXP dag, SEXP x, SEXP y, SEXP given, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    PairQuestions questions;
    questions.always_given = view.marked("selected");
    const NodeFlags selected = flags_of(questions.always_given, view.graph().size());
    const int count = Rf_length(x);
    StringMemo memo(std::min(view.graph().size(), count));
    const auto find = [&](SEXP name) {
      return memo.number_of(name, [&] { return view.find(name); });
    };
    const SEXP* x_names = STRING_PTR_RO(x);
    const SEXP* y_names = STRING_PTR_RO(y);
    questions.reserve(count);
    for (int i = 0; i < count; ++i) {
      if (i % kLaneCount == kLaneCount - 1) c.check();
      const int from = find(x_names[i]);
      const int to = find(y_names[i]);
      NodeSet& sets = questions.given;
      const bool is_plain = from != kAbsent && to != kAbsent && from != to && !selected[from] &&
                            !selected[to] && append_named(find, VECTOR_ELT(given, i), sets) &&
                            std::none_of(sets.begin() + questions.given_starts.back(), sets.end(),
                                         [&](int node) { return node == from || node == to; });
      if (!is_plain) throw Failure("bad_question", {i});
      questions.x.push_back(from);
      questions.y.push_back(to);
      questions.given_starts.push_back(sets.size());
    }
    Rcpp::LogicalVector answers(count);
    d_separated_each(view.graph(), questions, answers.begin(), c);
    return answers;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP separated_undirected_cpp(SEXP edges, int size, SEXP question, SEXP control) {
  return run(control, [&](Control&) -> SEXP {
    const MixedGraph graph = MixedGraph::symmetric(size, edges_from_r(edges, size, false));
    return Rf_ScalarLogical(separated_undirected(graph, question_from_r(question, size)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP relatives_cpp(SEXP dag, SEXP positions, std::string relation) {
  return unless_damaged([&]() -> SEXP {
    const DagView view(dag);
    const MixedGraph& graph = view.graph();
    const NodeSet nodes = nodes_from_r(positions, graph.size());
    NodeFlags found;
    if (relation == "parents") found = adjacent(graph, nodes, Step::kBackward);
    if (relation == "children") found = adjacent(graph, nodes, Step::kForward);
    if (relation == "ancestors") found = ancestors(graph, nodes);
    if (relation == "descendants") found = descendants(graph, nodes);
    if (relation == "blanket") found = markov_blanket(graph, nodes, view.marked("latent"));
    for (const int node : nodes) found.at(node) = false;
    return view.names_of(nodes_of(found));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP separators_cpp(SEXP dag, SEXP question, int max_sets, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const MixedGraph& graph = view.graph();
    NodeFlags measured = flags_of(view.marked("latent"), graph.size());
    measured.flip();
    return sets_to_r(
        minimal_separators(graph, question_from_r(question, graph.size()), measured, max_sets, c));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP adjust_cpp(SEXP dag, SEXP question, SEXP excluded_positions, bool direct, std::string type,
                int max_sets, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const Question q = question_from_r(question, view.graph().size());
    const NodeSet excluded = nodes_from_r(excluded_positions, view.graph().size());
    const Adjustment adjustment(view.graph(), q.x, q.y, effect_of(direct), c);
    if (type == "minimal") return sets_to_r(adjustment.minimal(q.given, excluded, max_sets, c));
    SetList list;
    const std::optional<NodeSet> set = type == "optimal" ? adjustment.optimal(q.given, {})
                                                         : adjustment.canonical(q.given, excluded);
    if (set) list.sets.push_back(*set);
    return sets_to_r(list);
  });
}

// What is wrong with adjusting for the given nodes: those that are forbidden, whether each of them
// lies on a causal path, and the shortest path that stays open.
// [[Rcpp::export(rng = false)]]
SEXP adjustment_faults_cpp(SEXP dag, SEXP question, bool direct, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const Question q = question_from_r(question, view.graph().size());
    const Adjustment adjustment(view.graph(), q.x, q.y, effect_of(direct), c);
    NodeSet forbidden;
    std::vector<bool> causal;
    for (const int node : q.given) {
      if (!adjustment.is_forbidden(node)) continue;
      forbidden.push_back(node);
      causal.push_back(adjustment.is_causal(node));
    }
    const PathList open = Explanation(adjustment.back_door_graph(), q).paths(PathKind::kOpen, 1, c);
    return Rcpp::List::create(Named("forbidden") = wrap_positions(forbidden),
                              Named("causal") = causal,
                              Named("open") = path_texts(open, view.names(), kArrows, c));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP implied_cpp(SEXP dag, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const std::vector<Independences> found =
        implied_independences(view.graph(), view.marked("latent"), view.marked("selected"), c);
    R_xlen_t rows = 0;
    for (const Independences& group : found) rows += group.x.size();

    const Rcpp::CharacterVector x(rows);
    const Rcpp::CharacterVector y(rows);
    const Rcpp::List given(rows);
    R_xlen_t row = 0;
    for (const Independences& group : found) {
      c.check();
      // Rows with the same set share one R vector.
      Rcpp::List sets(group.sets.size());
      for (std::size_t i = 0; i < group.sets.size(); ++i) sets[i] = view.names_of(group.sets[i]);
      for (std::size_t i = 0; i < group.x.size(); ++i, ++row) {
        SET_STRING_ELT(x, row, view.name(group.x[i]));
        SET_STRING_ELT(y, row, view.name(group.y));
        SET_VECTOR_ELT(given, row, VECTOR_ELT(sets, group.set_of[i]));
      }
    }
    return Rcpp::List::create(Named("x") = x, Named("y") = y, Named("given") = given);
  });
}
