// Making DAGs, and the graphs and data that derive from one.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "core/graph/equivalence.h"
#include "core/graph/relatives.h"
#include "core/graph/simulation.h"
#include "core/graph/text/lexer.h"
#include "core/graph/text/parser.h"
#include "core/support/failure.h"
#include "dag_view.h"

using namespace condep;
using Rcpp::Named;

namespace {

SEXP text_to_r(std::string_view text) {
  return Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8);
}

// Most diagrams are so small that Rcpp's vectors would cost more than reading them. These use R's
// own interface, and the caller protects what they return.

template <class Item, class Value>
SEXP texts(const std::vector<Item>& items, const Value& text_of) {
  const Rcpp::Shield<SEXP> column(Rf_allocVector(STRSXP, items.size()));
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string_view text = text_of(items[i]);
    SET_STRING_ELT(column, i, text.empty() ? NA_STRING : text_to_r(text));
  }
  return column;
}

template <class Item, class Value>
SEXP numbers(const std::vector<Item>& items, const Value& number_of) {
  const SEXP column = Rf_allocVector(REALSXP, items.size());
  std::transform(items.begin(), items.end(), REAL(column), [&, na = NA_REAL](const Item& item) {
    return std::isnan(number_of(item)) ? na : number_of(item);
  });
  return column;
}

template <class Item, class Value>
SEXP integers(const std::vector<Item>& items, const Value& value_of, SEXPTYPE type = INTSXP) {
  const SEXP column = Rf_allocVector(type, items.size());
  std::transform(items.begin(), items.end(), type == INTSXP ? INTEGER(column) : LOGICAL(column),
                 value_of);
  return column;
}

constexpr auto kItself = [](auto item) { return item; };

SEXP role_to_r(const Diagram& diagram, Role role) {
  std::vector<int> positions;
  for (std::size_t node = 0; node < diagram.nodes.size(); ++node) {
    if (diagram.nodes[node].roles[role]) positions.push_back(static_cast<int>(node) + 1);
  }
  return integers(positions, kItself);
}

/// The fields of a DAG, in the order of blank_dag in R.
enum Field {
  kNodes,
  kFrom,
  kTo,
  kIsBidirected,
  kBeta,
  kBendX,
  kBendY,
  kFirstRole,
  kX = kFirstRole + int{kRoleCount},
  kY,
  kLabel,
  kBox,
  kGraphIndex,
  kNameIndex
};

void set_index(SEXP dag, const std::vector<Edge>& edges) {
  const SEXP names = VECTOR_ELT(dag, kNodes);
  const int size = Rf_length(names);
  for (const Edge& edge : edges) {
    if (edge.from == edge.to) throw Failure(edge.bidirected ? "loop" : "cycle", {edge.from});
  }
  SET_VECTOR_ELT(dag, kGraphIndex, integers(MixedGraph::acyclic(size, edges).index(), kItself));
  HashIndex index(size);
  const SEXP* strings = STRING_PTR_RO(names);
  for (int node = 0; node < size; ++node) {
    index.insert(hash_name(CHAR(strings[node])), [](int) { return false; });
  }
  SET_VECTOR_ELT(dag, kNameIndex, integers(index.slots(), kItself));
}

void set_fields(SEXP dag, const Diagram& diagram) {
  const auto set = [&](int field, SEXP value) { SET_VECTOR_ELT(dag, field, value); };
  const auto& nodes = diagram.nodes;
  const auto& edges = diagram.edges;
  set(kNodes, texts(nodes, [](auto& node) { return node.name; }));
  set(kFrom, integers(edges, [](auto& edge) { return edge.ends.from + 1; }));
  set(kTo, integers(edges, [](auto& edge) { return edge.ends.to + 1; }));
  set(kIsBidirected, integers(
                         edges, [](auto& edge) { return edge.ends.bidirected; }, LGLSXP));
  set(kBeta, numbers(edges, [](auto& edge) { return edge.beta; }));
  set(kBendX, numbers(edges, [](auto& edge) { return edge.bend.x; }));
  set(kBendY, numbers(edges, [](auto& edge) { return edge.bend.y; }));
  for (int role = 0; role < kRoleCount; ++role)
    set(kFirstRole + role, role_to_r(diagram, Role(role)));
  set(kX, numbers(nodes, [](auto& node) { return node.position.x; }));
  set(kY, numbers(nodes, [](auto& node) { return node.position.y; }));
  set(kLabel, texts(nodes, [](auto& node) { return node.label; }));
  set(kBox, numbers(diagram.box, kItself));
}

}  // namespace

// Whether `text` is one string that needs no check of its encoding. Far quicker than validUTF8().
// [[Rcpp::export(rng = false)]]
bool is_ascii_string_cpp(SEXP text) {
  if (Rf_xlength(text) != 1 || STRING_ELT(text, 0) == NA_STRING) return false;
  const char* bytes = CHAR(STRING_ELT(text, 0));
  const std::size_t size = Rf_length(STRING_ELT(text, 0));
  std::uint64_t bits = 0;
  std::size_t i = 0;
  for (std::uint64_t word = 0; i + 8 <= size; i += 8, bits |= word)
    std::memcpy(&word, bytes + i, 8);
  for (; i < size; ++i) bits |= static_cast<unsigned char>(bytes[i]);
  return (bits & 0x8080808080808080U) == 0;
}

// Returns a filled-in copy of `blank`. If R may have to warn of it or refuse it, that copy has no
// index, and comes in a list with `ignored` and `strays`. A syntax error is a list with `problem`.
// [[Rcpp::export(rng = false)]]
SEXP parse_dag_cpp(SEXP text, SEXP blank, SEXP limits, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    Diagram diagram;
    try {
      const TextLimits most{static_cast<int>(REAL(limits)[0]),
                            static_cast<std::size_t>(REAL(limits)[1]),
                            static_cast<std::size_t>(REAL(limits)[2])};
      diagram = parse_diagram(CHAR(STRING_ELT(text, 0)), most, c);
    } catch (const SyntaxError& error) {
      const Rcpp::CharacterVector problem =
          texts(std::vector{std::string_view(error.what())}, kItself);
      return Rcpp::List::create(Named("problem") = problem, Named("line") = error.line,
                                Named("column") = error.column);
    }
    const Rcpp::Shield<SEXP> dag(Rf_shallow_duplicate(blank));
    set_fields(dag, diagram);
    if (!diagram.edges.empty() && diagram.ignored.empty() && diagram.strays.empty()) {
      std::vector<Edge> edges;
      edges.reserve(diagram.edges.size());
      for (const DiagramEdge& edge : diagram.edges) edges.push_back(edge.ends);
      try {
        set_index(dag, edges);
        return dag;
      } catch (const Failure&) {
        // R words the error, when it asks for the index itself.
      }
    }
    const Rcpp::CharacterVector ignored = texts(diagram.ignored, kItself);
    return Rcpp::List::create(Named("fields") = dag, Named("ignored") = ignored,
                              Named("strays") = nodes_to_r(diagram.strays));
  });
}

// `fields` is a changed copy of blank_dag.
// [[Rcpp::export(rng = false)]]
SEXP index_dag_cpp(SEXP fields) {
  return run(R_NilValue, [&](Control&) -> SEXP {
    const SEXP names = field_of(fields, "nodes", STRSXP);
    if (Rf_length(fields) <= kNameIndex || VECTOR_ELT(fields, kNodes) != names)
      fail_damaged_graph();
    const Rcpp::Shield<SEXP> dag(Rf_shallow_duplicate(fields));
    set_index(dag, edges_from_r(fields, Rf_length(names), true));
    return dag;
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
    const auto found = equivalent_dags(view.graph().size(), view.edges(), count, c);
    Rcpp::List reversals(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) reversals[i] = nodes_to_r(found[i]);
    return reversals;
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
