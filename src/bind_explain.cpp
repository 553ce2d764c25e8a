// The tables of dag_explain(). They can have tens of millions of rows, which R's own functions
// would copy many times, with no bar and no way to stop them.

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "core/graph/explanation.h"
#include "dag_view.h"

using namespace condep;
using Rcpp::Named;

namespace {

constexpr std::array<const char*, 4> kJunctions{"end", "chain", "fork", "collider"};

/// Appends what decides a step, as the predicate of a sentence about its node.
void append_state(std::string& text, bool is_collider, bool blocks, SEXP node, SEXP opened_by) {
  if (!is_collider) {
    text += blocks ? "is given" : "is not given";
  } else if (blocks) {
    text += "is not given and has no given descendant";
  } else if (opened_by == node) {
    text += "is given";
  } else {
    text.append("has the given descendant ").append(bytes_of(opened_by));
  }
}

SEXP opener_of(const Passage& passage, const DagView& dag) {
  return passage.opened_by < 0 ? NA_STRING : dag.name(passage.opened_by);
}

/// A blocked path is explained by what blocks it, and an open one by the colliders on it.
std::string reason_of(const Path& path, bool is_open, const Explanation& explanation,
                      const DagView& dag) {
  if (path.steps.size() == 1) return "nothing can block a single edge";
  std::string reason;
  for (std::size_t i = 1; i < path.steps.size(); ++i) {
    const Passage passage = explanation.passage(path, i);
    const bool is_collider = passage.junction == Junction::kCollider;
    if (!(is_open ? is_collider : passage.blocks)) continue;
    const SEXP node = dag.name(path.nodes[i]);
    reason.append(reason.empty() ? "the " : "; the ");
    reason.append(kJunctions[static_cast<int>(passage.junction)]).append(" ");
    reason.append(bytes_of(node)).append(" ");
    append_state(reason, is_collider, passage.blocks, node, opener_of(passage, dag));
  }
  return reason.empty() ? "no node on the way is a collider or is given" : reason;
}

Rcpp::List path_columns(const PathList& list, const Explanation& explanation, const DagView& dag,
                        Control& control) {
  const std::size_t count = list.paths.size();
  Progress progress(control, "Explaining paths", count);
  const Rcpp::CharacterVector texts = path_texts(list, dag.names(), kArrows, control);
  Rcpp::LogicalVector open(count);
  Rcpp::LogicalVector causal(count);
  const Rcpp::List blocked_by(count);
  const Rcpp::CharacterVector reasons(count);
  NodeSet blockers;
  for (std::size_t row = 0; row < count; ++row) {
    const Path& path = list.paths[row];
    blockers.clear();
    for (std::size_t i = 1; i < path.steps.size(); ++i) {
      if (explanation.passage(path, i).blocks) blockers.push_back(path.nodes[i]);
    }
    open[row] = blockers.empty();
    causal[row] = std::all_of(path.steps.begin(), path.steps.end(),
                              [](Step step) { return step == Step::kForward; });
    SET_VECTOR_ELT(blocked_by, row, dag.names_of(blockers));
    SET_STRING_ELT(reasons, row, text_to_r(reason_of(path, blockers.empty(), explanation, dag)));
    progress.advance();
  }
  return Rcpp::List::create(Named("path") = texts, Named("open") = open, Named("causal") = causal,
                            Named("blocked_by") = blocked_by, Named("reason") = reasons);
}

Rcpp::List step_columns(const PathList& list, const Explanation& explanation, const DagView& dag,
                        Control& control) {
  Progress progress(control, "Explaining steps", list.paths.size());
  R_xlen_t count = 0;
  for (const Path& path : list.paths) count += path.nodes.size();
  const auto text_column = [&] {
    control.check();
    return Rcpp::CharacterVector(count);
  };
  const Rcpp::CharacterVector nodes = text_column();
  const Rcpp::CharacterVector arrows = text_column();
  const Rcpp::CharacterVector junctions = text_column();
  const Rcpp::CharacterVector opened_by = text_column();
  Rcpp::IntegerVector paths(Rcpp::no_init(count));
  Rcpp::LogicalVector blocks(Rcpp::no_init(count));

  const Rcpp::CharacterVector arrow_words(kArrows.begin(), kArrows.end());
  const Rcpp::CharacterVector junction_words(kJunctions.begin(), kJunctions.end());
  const SEXP* arrow_of = STRING_PTR_RO(arrow_words);
  const SEXP* junction_of = STRING_PTR_RO(junction_words);
  R_xlen_t row = 0;
  int number = 0;
  for (const Path& path : list.paths) {
    std::fill_n(paths.begin() + row, path.nodes.size(), ++number);
    for (std::size_t i = 0; i < path.nodes.size(); ++i, ++row) {
      const Passage passage = explanation.passage(path, i);
      const bool is_last = i == path.steps.size();
      SET_STRING_ELT(nodes, row, dag.name(path.nodes[i]));
      SET_STRING_ELT(arrows, row, is_last ? NA_STRING : arrow_of[static_cast<int>(path.steps[i])]);
      SET_STRING_ELT(junctions, row, junction_of[static_cast<int>(passage.junction)]);
      SET_STRING_ELT(opened_by, row, opener_of(passage, dag));
      blocks.begin()[row] = passage.blocks;
    }
    progress.advance();
  }
  return Rcpp::List::create(Named("path") = paths, Named("node") = nodes, Named("arrow") = arrows,
                            Named("junction") = junctions, Named("blocks") = blocks,
                            Named("opened_by") = opened_by);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP explain_cpp(SEXP dag, SEXP question, std::string paths, int max_paths, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const Question q = question_from_r(question, view.graph().size());
    const Explanation explanation(view.graph(), q);
    const PathKind kind =
        paths == "all" ? PathKind::kAll : (paths == "open" ? PathKind::kOpen : PathKind::kBiasing);
    const PathList list = explanation.paths(kind, max_paths, c);
    const Rcpp::List path_table = path_columns(list, explanation, view, c);
    const Rcpp::List step_table = step_columns(list, explanation, view, c);
    return Rcpp::List::create(Named("separated") = d_separated(view.graph(), q),
                              Named("complete") = list.complete, Named("paths") = path_table,
                              Named("steps") = step_table);
  });
}

// The arguments are columns of the table of steps.
// [[Rcpp::export(rng = false)]]
SEXP node_states_cpp(Rcpp::LogicalVector is_collider, Rcpp::LogicalVector blocks,
                     Rcpp::CharacterVector node, Rcpp::CharacterVector opened_by) {
  const Rcpp::CharacterVector states(node.size());
  for (R_xlen_t i = 0; i < node.size(); ++i) {
    std::string state;
    append_state(state, is_collider.at(i), blocks.at(i), node.at(i), opened_by.at(i));
    SET_STRING_ELT(states, i, text_to_r(state));
  }
  return states;
}
