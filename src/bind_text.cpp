// The parser of DAG text.

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/graph/text/parser.h"
#include "host.h"

using namespace condep;
using Rcpp::Named;

namespace {

/// An empty text becomes NA.
template <class Item, class Text>
Rcpp::CharacterVector text_column(const std::vector<Item>& items, Control& control, Text text_of) {
  Rcpp::CharacterVector column = new_vector<STRSXP>(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i % kItemsBetweenChecks == 0) control.check();
    const std::string_view text = text_of(items[i]);
    const int bytes = static_cast<int>(text.size());
    SET_STRING_ELT(column, i, bytes == 0 ? NA_STRING : Rf_mkCharLenCE(text.data(), bytes, CE_UTF8));
  }
  return column;
}

template <int Type, class Item, class Value>
Rcpp::Vector<Type> value_column(const std::vector<Item>& items, Value value_of) {
  Rcpp::Vector<Type> column = new_vector<Type>(items.size());
  std::transform(items.begin(), items.end(), column.begin(), value_of);
  return column;
}

Rcpp::List node_notes_to_r(const std::vector<NodeNotes>& notes, Control& control) {
  const auto marked = [&](Role role) {
    NodeSet nodes;
    for (std::size_t node = 0; node < notes.size(); ++node) {
      if (notes[node].roles[role]) nodes.push_back(static_cast<int>(node));
    }
    return wrap_positions(nodes);
  };
  return Rcpp::List::create(
      Named("exposure") = marked(kExposure), Named("outcome") = marked(kOutcome),
      Named("latent") = marked(kLatent), Named("adjusted") = marked(kAdjusted),
      Named("selected") = marked(kSelected),
      Named("x") = value_column<REALSXP>(notes, [](auto& n) { return nan_to_na(n.position.x); }),
      Named("y") = value_column<REALSXP>(notes, [](auto& n) { return nan_to_na(n.position.y); }),
      Named("label") = text_column(notes, control, [](auto& n) { return n.label; }),
      Named("name") = text_column(notes, control, [](auto& n) { return n.name; }));
}

Rcpp::List edge_notes_to_r(const std::vector<EdgeNotes>& notes) {
  return Rcpp::List::create(
      Named("beta") = value_column<REALSXP>(notes, [](auto& n) { return nan_to_na(n.beta); }),
      Named("bend_x") = value_column<REALSXP>(notes, [](auto& n) { return nan_to_na(n.bend.x); }),
      Named("bend_y") = value_column<REALSXP>(notes, [](auto& n) { return nan_to_na(n.bend.y); }));
}

}  // namespace

// `text` is in UTF-8. The notes are empty if no node, or no edge, has attributes.
// [[Rcpp::export(rng = false)]]
SEXP parse_dag_cpp(SEXP text, int max_depth, int max_nodes, int max_edges, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const TextLimits limits{max_depth, static_cast<std::size_t>(max_nodes),
                            static_cast<std::size_t>(max_edges)};
    Diagram diagram = parse_diagram(CHAR(STRING_ELT(text, 0)), limits, c);
    if (!diagram.node_notes.empty()) diagram.node_notes.resize(diagram.nodes.size());
    if (!diagram.edge_notes.empty()) diagram.edge_notes.resize(diagram.edges.size());
    const auto itself = [](std::string_view name) { return name; };
    const std::vector<Edge>& edges = diagram.edges;
    return Rcpp::List::create(
        Named("nodes") = text_column(diagram.nodes, c, itself),
        Named("from") = value_column<INTSXP>(edges, [](auto& e) { return e.from + 1; }),
        Named("to") = value_column<INTSXP>(edges, [](auto& e) { return e.to + 1; }),
        Named("bidirected") =
            value_column<LGLSXP>(edges, [](auto& e) { return e.is_bidirected(); }),
        Named("box") = to_vector<REALSXP>(diagram.box),
        Named("node_notes") = node_notes_to_r(diagram.node_notes, c),
        Named("edge_notes") = edge_notes_to_r(diagram.edge_notes),
        Named("ignored") = text_column(diagram.ignored, c, itself),
        Named("has_plain_ends") = diagram.has_plain_ends,
        Named("strays") = wrap_positions(diagram.strays));
  });
}
