#include "dag_view.h"

#include <algorithm>
#include <string>
#include <string_view>

namespace condep {
namespace {

MixedGraph view_graph(SEXP index, SEXP names) {
  return {Rf_length(names), INTEGER_RO(index), static_cast<std::size_t>(Rf_xlength(index))};
}

HashSlots view_names(SEXP slots, SEXP names) {
  return {INTEGER_RO(slots), static_cast<std::size_t>(Rf_xlength(slots)), Rf_length(names)};
}

int node_from_r(int position, int size) { return checked(position > 0 ? position - 1 : -1, size); }

}  // namespace

SEXP field_of(SEXP list, const char* name, SEXPTYPE type) {
  const SEXP field = element_of(list, PRINTNAME(Rf_install(name)));
  if (static_cast<SEXPTYPE>(TYPEOF(field)) != type) fail_damaged_graph();
  return field;
}

DagView::DagView(SEXP dag) : DagView(dag, field_of(dag, "nodes", STRSXP)) {}

DagView::DagView(SEXP dag, SEXP names)
    : dag_(dag),
      names_(STRING_PTR_RO(names)),
      graph_(view_graph(field_of(dag, "graph_index", INTSXP), names)),
      index_(view_names(field_of(dag, "name_index", INTSXP), names)) {}

std::vector<Edge> DagView::edges() const { return edges_from_r(dag_, graph_.size(), true); }

NodeSet DagView::marked(const char* role) const {
  return nodes_from_r(field_of(dag_, role, INTSXP), graph_.size());
}

int DagView::find(SEXP name) const {
  if (name == NA_STRING) return kAbsent;
  const std::string_view bytes = bytes_of(name);
  return index_.find(hash_name(bytes),
                     [&](int node) { return names_[node] == name || bytes == CHAR(names_[node]); });
}

SEXP DagView::names_of(const NodeSet& nodes) const {
  const SEXP names = Rf_allocVector(STRSXP, nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) SET_STRING_ELT(names, i, names_[nodes[i]]);
  return names;
}

NodeSet nodes_from_r(SEXP positions, int size) {
  if (TYPEOF(positions) != INTSXP) fail_damaged_graph();
  const int* first = INTEGER_RO(positions);
  NodeSet nodes(first, first + Rf_xlength(positions));
  for (int& node : nodes) node = node_from_r(node, size);
  return nodes;
}

Question question_from_r(SEXP question, int size) {
  const auto part = [&](const char* name) {
    return nodes_from_r(field_of(question, name, INTSXP), size);
  };
  return {part("x"), part("y"), part("given")};
}

std::vector<Edge> edges_from_r(SEXP list, int size, bool has_bidirected) {
  const NodeSet from = nodes_from_r(field_of(list, "from", INTSXP), size);
  const NodeSet to = nodes_from_r(field_of(list, "to", INTSXP), size);
  if (to.size() != from.size()) fail_damaged_graph();
  std::vector<Edge> edges(from.size());
  for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = {from[i], to[i]};
  if (has_bidirected) {
    const SEXP flags = field_of(list, "bidirected", LGLSXP);
    if (static_cast<std::size_t>(Rf_xlength(flags)) != edges.size()) fail_damaged_graph();
    const int* bidirected = LOGICAL_RO(flags);
    for (std::size_t i = 0; i < edges.size(); ++i) edges[i].bidirected = bidirected[i] != 0;
  }
  return edges;
}

Rcpp::CharacterVector path_texts(const PathList& list, const SEXP* names, const Arrows& arrows,
                                 Control& control) {
  std::array<std::string, 3> links;
  for (std::size_t i = 0; i < links.size(); ++i) links[i] = std::string(" ") + arrows[i] + " ";
  const Rcpp::CharacterVector texts(list.paths.size());
  std::string text;
  for (std::size_t row = 0; row < list.paths.size(); ++row) {
    control.check();
    const Path& path = list.paths[row];
    text = bytes_of(names[path.nodes[0]]);
    for (std::size_t i = 0; i < path.steps.size(); ++i) {
      text += links[static_cast<int>(path.steps[i])];
      text += bytes_of(names[path.nodes[i + 1]]);
    }
    SET_STRING_ELT(texts, row, text_to_r(text));
  }
  return texts;
}

}  // namespace condep
