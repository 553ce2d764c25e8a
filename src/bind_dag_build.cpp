// Making DAGs, and the graphs and data that derive from one.

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/equivalence.h"
#include "core/graph/relatives.h"
#include "core/graph/simulation.h"
#include "core/graph/text/lexer.h"
#include "core/graph/text/parser.h"
#include "dag_view.h"

using namespace condep;
using Rcpp::Named;

namespace {

SEXP to_r(const std::string& text) {
  return Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8);
}

double to_r(double number) { return std::isnan(number) ? NA_REAL : number; }

template <class Vector, class Item, class Value>
Vector column(const std::vector<Item>& items, const Value& value_of) {
  Vector values(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) values[i] = value_of(items[i]);
  return values;
}

Rcpp::CharacterVector texts_to_r(const std::vector<std::string>& texts) {
  return column<Rcpp::CharacterVector>(texts, [](auto& text) { return to_r(text); });
}

Rcpp::IntegerVector role_to_r(const Diagram& diagram, Role role) {
  NodeSet marked;
  for (std::size_t node = 0; node < diagram.nodes.size(); ++node) {
    if (diagram.nodes[node].roles[role]) marked.push_back(static_cast<int>(node));
  }
  return nodes_to_r(marked);
}

Rcpp::List diagram_to_r(const Diagram& diagram) {
  using Rcpp::CharacterVector, Rcpp::IntegerVector, Rcpp::LogicalVector, Rcpp::NumericVector;
  const auto& nodes = diagram.nodes;
  const auto& edges = diagram.edges;
  const auto label_of = [](auto& node) {
    return node.label.empty() ? NA_STRING : to_r(node.label);
  };
  return Rcpp::List::create(
      Named("nodes") = column<CharacterVector>(nodes, [](auto& node) { return to_r(node.name); }),
      Named("from") = column<IntegerVector>(edges, [](auto& edge) { return edge.ends.from + 1; }),
      Named("to") = column<IntegerVector>(edges, [](auto& edge) { return edge.ends.to + 1; }),
      Named("bidirected") =
          column<LogicalVector>(edges, [](auto& edge) { return edge.ends.bidirected; }),
      Named("beta") = column<NumericVector>(edges, [](auto& edge) { return to_r(edge.beta); }),
      Named("bend_x") = column<NumericVector>(edges, [](auto& edge) { return to_r(edge.bend.x); }),
      Named("bend_y") = column<NumericVector>(edges, [](auto& edge) { return to_r(edge.bend.y); }),
      Named("exposure") = role_to_r(diagram, kExposure),
      Named("outcome") = role_to_r(diagram, kOutcome),
      Named("latent") = role_to_r(diagram, kLatent),
      Named("adjusted") = role_to_r(diagram, kAdjusted),
      Named("selected") = role_to_r(diagram, kSelected),
      Named("x") = column<NumericVector>(nodes, [](auto& node) { return to_r(node.position.x); }),
      Named("y") = column<NumericVector>(nodes, [](auto& node) { return to_r(node.position.y); }),
      Named("label") = column<CharacterVector>(nodes, label_of), Named("box") = diagram.box);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP parse_dag_cpp(SEXP text, int max_depth, double max_edges, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    try {
      const Diagram diagram = parse_diagram(CHAR(STRING_ELT(text, 0)),
                                            {max_depth, static_cast<std::size_t>(max_edges)}, c);
      return Rcpp::List::create(Named("fields") = diagram_to_r(diagram),
                                Named("ignored") = texts_to_r(diagram.ignored),
                                Named("strays") = nodes_to_r(diagram.strays));
    } catch (const SyntaxError& error) {
      return Rcpp::List::create(Named("problem") = texts_to_r({error.what()}),
                                Named("line") = error.line, Named("column") = error.column);
    }
  });
}

// [[Rcpp::export(rng = false)]]
SEXP index_dag_cpp(SEXP fields) {
  return run(R_NilValue, [&](Control&) -> SEXP {
    const SEXP names = field_of(fields, "nodes", STRSXP);
    const int size = Rf_length(names);
    const MixedGraph graph = MixedGraph::acyclic(size, edges_from_r(fields, size, true));
    const auto name_of = [&](int node) { return std::string_view(CHAR(STRING_ELT(names, node))); };
    return Rcpp::List::create(Named("graph_index") = graph.index(),
                              Named("name_index") = index_names(size, name_of));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP moral_edges_cpp(SEXP dag, double max_edges, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    NodeSet ends;
    for (const Edge& edge : moral_edges(DagView(dag).graph(), max_edges, c)) {
      ends.insert(ends.end(), {edge.from, edge.to});
    }
    return nodes_to_r(ends);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP reversible_edges_cpp(SEXP dag, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    return Rcpp::wrap(reversible_edges(view.graph().size(), view.edges(), c));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP equivalent_dags_cpp(SEXP dag, int count, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    return column<Rcpp::List>(equivalent_dags(view.graph().size(), view.edges(), count, c),
                              nodes_to_r);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP simulate_dag_cpp(SEXP dag, Rcpp::NumericVector coefficients, int rows, double seed,
                      SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const std::vector<Edge> edges = view.edges();
    if (edges.size() != static_cast<std::size_t>(coefficients.size())) fail_damaged_graph();
    Rcpp::List data(view.graph().size());
    std::vector<double*> columns;
    for (R_xlen_t node = 0; node < data.size(); ++node) {
      data[node] = Rf_allocVector(REALSXP, rows);
      columns.push_back(REAL(data[node]));
    }
    simulate_linear(edges, coefficients.begin(), columns, rows, static_cast<std::uint64_t>(seed),
                    c);
    return data;
  });
}
