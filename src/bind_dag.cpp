// Questions about a graph, and the graphs and data that derive from it.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "core/causal/simulation.h"
#include "core/graph/adjustment.h"
#include "core/graph/equivalence.h"
#include "core/graph/explanation.h"
#include "core/graph/relatives.h"
#include "core/graph/separation.h"
#include "core/graph/separators.h"
#include "core/support/failure.h"
#include "dag_view.h"

using namespace condep;

namespace {

/// Sorts `a`.
bool overlap(NodeSet& a, const NodeSet& b) {
  std::sort(a.begin(), a.end());
  return std::any_of(b.begin(), b.end(),
                     [&](int node) { return std::binary_search(a.begin(), a.end(), node); });
}

Rcpp::List sets_to_r(const std::vector<NodeSet>& sets) {
  Rcpp::List list = new_vector<VECSXP>(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) list[i] = wrap_positions(sets[i]);
  return list;
}

SEXP sets_to_r(const SetList& list) {
  return named_list(
      {{"sets", SEXP{sets_to_r(list.sets)}}, {"complete", Rcpp::wrap(list.complete)}});
}

/// Both ends of each edge in turn, as igraph takes them.
Rcpp::NumericVector ends_to_r(const std::vector<Edge>& edges) {
  Rcpp::NumericVector ends = new_vector<REALSXP>(2 * edges.size());
  double* end = ends.begin();
  for (const Edge& edge : edges) {
    *end++ = edge.from + 1;
    *end++ = edge.to + 1;
  }
  return ends;
}

Effect effect_of(bool direct) { return direct ? Effect::kDirect : Effect::kTotal; }

}  // namespace

// The positions of `names`, or NULL unless it has them all and has lately passed admit_dag_cpp().
// [[Rcpp::export(rng = false)]]
SEXP known_nodes_cpp(SEXP dag, SEXP names) {
  const auto view = DagView::if_known(dag);
  NodeSet nodes;
  return view && view->append_named(names, nodes) ? SEXP{wrap_positions(nodes)} : R_NilValue;
}

// The number of nodes, or the Failure that says why the edges are not those of a DAG.
// [[Rcpp::export(rng = false)]]
SEXP admit_dag_cpp(SEXP dag, SEXP control) {
  return run(control, [&](Control& c) { return Rcpp::wrap(DagView(dag, c).graph().size()); });
}

// People call d_separated() in loops, where R's checks would take ten times as long as the search.
// So this answers a plain question about a known DAG at once. For any other it returns NULL.
// [[Rcpp::export(rng = false)]]
SEXP d_separated_by_name_cpp(SEXP dag, SEXP x, SEXP y, SEXP given, int format) {
  try {
    if (!Rf_inherits(dag, "condep_dag")) return R_NilValue;
    if (Rf_asInteger(field_of(dag, "format", INTSXP)) != format) return R_NilValue;
    const auto view = DagView::if_known(dag);
    Question q;
    const bool is_plain = view && view->marked("selected").empty() && view->append_named(x, q.x) &&
                          view->append_named(y, q.y) && view->append_named(given, q.given) &&
                          !q.x.empty() && !q.y.empty() && !overlap(q.x, q.y) &&
                          !overlap(q.x, q.given) && !overlap(q.y, q.given);
    return is_plain ? Rf_ScalarLogical(d_separated(view->graph(), q)) : R_NilValue;
  } catch (const std::exception&) {
    return R_NilValue;
  }
}

// [[Rcpp::export(rng = false)]]
SEXP d_separated_cpp(SEXP dag, SEXP question, SEXP control) {
  return run(control, [&](Control& c) {
    const DagView view(dag, c);
    return Rcpp::wrap(d_separated(view.graph(), question_from_r(question, view.graph().size())));
  });
}

// `x` and `y` are character vectors and `given` a list, all of one length. The first question that
// R must convert or refuse comes back as a Failure.
// [[Rcpp::export(rng = false)]]
SEXP d_separated_each_cpp(SEXP dag, SEXP x, SEXP y, SEXP given, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag, c);
    PairQuestions questions;
    questions.always_given = view.marked("selected");
    const NodeFlags selected = flags_of(questions.always_given, view.graph().size());
    const int count = Rf_length(x);
    const SEXP* x_names = STRING_PTR_RO(x);
    const SEXP* y_names = STRING_PTR_RO(y);
    questions.reserve(count);
    for (int i = 0; i < count; ++i) {
      if ((i + 1) % kItemsBetweenChecks == 0) c.check();
      const int from = view.find(x_names[i]);
      const int to = view.find(y_names[i]);
      NodeSet& sets = questions.given;
      const bool is_plain = from >= 0 && to >= 0 && from != to && !selected[from] &&
                            !selected[to] && view.append_named(VECTOR_ELT(given, i), sets) &&
                            std::none_of(sets.begin() + questions.given_starts.back(), sets.end(),
                                         [&](int node) { return node == from || node == to; });
      if (!is_plain) throw Failure("bad_question", {i});
      questions.x.push_back(from);
      questions.y.push_back(to);
      questions.given_starts.push_back(sets.size());
    }
    Rcpp::LogicalVector answers = new_vector<LGLSXP>(count);
    d_separated_each(view.graph(), questions, answers.begin(), c);
    return answers;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP separated_undirected_cpp(SEXP edges, int size, SEXP question, SEXP control) {
  return run(control, [&](Control& c) {
    const MixedGraph graph = undirected_from_r(edges, size, c);
    return Rcpp::wrap(separated_undirected(graph, question_from_r(question, size)));
  });
}

// Those in every member, and for each node the edge on which it depends whether it is one, or 0.
// [[Rcpp::export(rng = false)]]
SEXP relatives_cpp(SEXP dag, SEXP positions, std::string relation, SEXP control) {
  return run(control, [&](Control& c) {
    const DagView view(dag, c);
    const NodeSet nodes = nodes_from_r(positions, view.graph().size());
    const Step step =
        relation == "parents" || relation == "ancestors" ? Step::kBackward : Step::kForward;
    const bool lineage = relation == "ancestors" || relation == "descendants";
    Relatives found =
        relation == "blanket"
            ? Relatives{markov_blanket(view.graph(), nodes, view.marked("latent")), {}}
            : relatives_in_members(view.members(), nodes, step, lineage, c);
    for (const int node : nodes) found.in_all[node] = false;
    return named_list({{"in_all", SEXP{wrap_positions(nodes_of(found.in_all))}},
                       {"depends_on", SEXP{wrap_positions(found.depends_on)}}});
  });
}

// The undirected edge on which the effect depends, or 0.
// [[Rcpp::export(rng = false)]]
SEXP deciding_edge_cpp(SEXP dag, SEXP question, bool direct, SEXP control) {
  return run(control, [&](Control& c) {
    const DagView view(dag, c);
    const Question q = question_from_r(question, view.graph().size());
    return Rcpp::wrap(1 + deciding_edge(view.pdag(), q.x, q.y, effect_of(direct), c));
  });
}

// For each case, the position of an edge and that of its head, in turn.
// [[Rcpp::export(rng = false)]]
SEXP effect_cases_cpp(SEXP dag, SEXP ends, int most, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag, c);
    if (view.pdag() == nullptr) return sets_to_r(std::vector<NodeSet>(1));
    const NodeSet nodes = nodes_from_r(ends, view.graph().size());
    std::vector<NodeSet> cases;
    for (const auto& links : effect_cases(*view.pdag(), nodes.at(0), nodes.at(1), most, c)) {
      NodeSet& flat = cases.emplace_back();
      for (const Pdag::Link& link : links) flat.insert(flat.end(), {link.edge, link.node});
    }
    return sets_to_r(cases);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP separators_cpp(SEXP dag, SEXP question, int max_sets, SEXP control) {
  return run(control, [&](Control& c) {
    const DagView view(dag, c);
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
  return run(control, [&](Control& c) {
    const DagView view(dag, c);
    const Question q = question_from_r(question, view.graph().size());
    const NodeSet excluded = nodes_from_r(excluded_positions, view.graph().size());
    const Adjustment adjustment(view.graph(), q.x, q.y, effect_of(direct), c, view.pdag());
    if (type == "minimal") return sets_to_r(adjustment.minimal(q.given, excluded, max_sets, c));
    const auto set = type == "optimal" ? adjustment.optimal(q.given, {})
                                       : adjustment.canonical(q.given, excluded);
    return sets_to_r(set ? SetList{{*set}} : SetList{});
  });
}

// What is wrong with adjusting for the given nodes: those that are forbidden, those of them that
// lie on a causal path, and the shortest path that stays open.
// [[Rcpp::export(rng = false)]]
SEXP adjustment_faults_cpp(SEXP dag, SEXP question, bool direct, SEXP control) {
  return run(control, [&](Control& c) {
    const DagView view(dag, c);
    const Question q = question_from_r(question, view.graph().size());
    const Adjustment adjustment(view.graph(), q.x, q.y, effect_of(direct), c, view.pdag());
    NodeSet forbidden;
    NodeSet causal;
    for (const int node : q.given) {
      if (adjustment.is_forbidden(node)) forbidden.push_back(node);
      if (adjustment.is_causal(node)) causal.push_back(node);
    }
    const PathList open = Explanation(adjustment.back_door_graph(), q).paths(PathKind::kOpen, 1, c);
    return named_list({{"forbidden", SEXP{wrap_positions(forbidden)}},
                       {"causal", SEXP{wrap_positions(causal)}},
                       {"open", SEXP{path_texts(open, view.names(), c)}}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP implied_cpp(SEXP dag, SEXP control) {
  return run(control, [&](Control& c) {
    const DagView view(dag, c);
    const SEXP* names = view.names();
    const std::vector<Independences> found =
        implied_independences(view.graph(), view.marked("latent"), view.marked("selected"), c);
    std::size_t rows = 0;
    for (const Independences& group : found) rows += group.x.size();

    const Rcpp::CharacterVector x = new_vector<STRSXP>(rows);
    const Rcpp::CharacterVector y = new_vector<STRSXP>(rows);
    const Rcpp::List given = new_vector<VECSXP>(rows);
    R_xlen_t row = 0;
    for (const Independences& group : found) {
      c.check();
      // Rows with the same set share one R vector.
      const Rcpp::List sets = new_vector<VECSXP>(group.sets.size());
      for (std::size_t i = 0; i < group.sets.size(); ++i) {
        const NodeSet& set = group.sets[i];
        const SEXP members = SET_VECTOR_ELT(sets, i, allocate_vector(STRSXP, set.size()));
        for (std::size_t k = 0; k < set.size(); ++k) SET_STRING_ELT(members, k, names[set[k]]);
      }
      for (std::size_t i = 0; i < group.x.size(); ++i, ++row) {
        SET_STRING_ELT(x, row, names[group.x[i]]);
        SET_STRING_ELT(y, row, names[group.y]);
        SET_VECTOR_ELT(given, row, VECTOR_ELT(sets, group.set_of[i]));
      }
    }
    return named_list({{"x", SEXP{x}}, {"y", SEXP{y}}, {"given", SEXP{given}}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP moral_edges_cpp(SEXP dag, double max_edges, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    return ends_to_r(moral_edges(DagView(dag, c).graph(), max_edges, c));
  });
}

// The tail of each edge, or 0 if it has none: in a "member", in the "closed" diagram, or in the
// "cpdag".
// [[Rcpp::export(rng = false)]]
SEXP edge_tails_cpp(SEXP dag, std::string form, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag, c);
    std::vector<Edge> edges =
        form == "closed" && view.pdag() != nullptr ? view.pdag()->edges() : view.edges();
    if (form == "cpdag") edges = cpdag_of(view.graph(), std::move(edges), c);
    Rcpp::IntegerVector tails = new_vector<INTSXP>(edges.size());
    std::transform(edges.begin(), edges.end(), tails.begin(),
                   [](const Edge& edge) { return edge.is_undirected() ? 0 : edge.from + 1; });
    return tails;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP are_equivalent_cpp(SEXP dag, SEXP other, SEXP same_node, SEXP control) {
  return run(control, [&](Control& c) {
    const DagView view(dag, c);
    const NodeSet nodes = nodes_from_r(same_node, view.graph().size());
    return Rcpp::wrap(are_equivalent(view.graph(), DagView(other, c).graph(), nodes, c));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP equivalent_dags_cpp(SEXP dag, int count, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag, c);
    return sets_to_r(equivalent_dags(view.graph().size(), view.edges(), view.pdag(), count, c));
  });
}

// Overwrites `data`, which has a new column of `rows` numbers for each node. `beta` has a number
// for each edge.
// [[Rcpp::export(rng = false)]]
SEXP simulate_dag_cpp(SEXP dag, SEXP beta, SEXP data, int rows, double seed, SEXP control) {
  return run(control, [&](Control& c) {
    std::vector<double*> columns;
    for (R_xlen_t j = 0; j < XLENGTH(data); ++j) columns.push_back(REAL(VECTOR_ELT(data, j)));
    simulate_linear(DagView(dag, c).edges(), REAL_RO(beta), columns, rows,
                    static_cast<std::uint64_t>(seed), c);
    return data;
  });
}
