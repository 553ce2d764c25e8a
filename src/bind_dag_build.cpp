// Making DAGs, from text or from their parts.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/graph/hash_index.h"
#include "core/graph/text/diagram.h"
#include "core/support/failure.h"
#include "dag_view.h"

using namespace condep;
using Rcpp::Named;

namespace {

// Most diagrams are so small that Rcpp's vectors would cost more than reading them. These use R's
// own interface, and the caller protects what they return.

template <class Value>
SEXP texts(std::size_t count, Control& control, const Value& text_at) {
  const Shield column(Rf_allocVector(STRSXP, count));
  for (std::size_t i = 0; i < count; ++i) {
    if ((i + 1) % kItemsBetweenChecks == 0) control.check();
    const std::string_view text = text_at(i);
    SET_STRING_ELT(column, i, text.empty() ? NA_STRING : text_to_r(text));
  }
  return column;
}

template <class Value>
SEXP numbers(std::size_t count, const Value& number_at) {
  const SEXP column = Rf_allocVector(REALSXP, count);
  double* values = REAL(column);
  const double missing = NA_REAL;
  for (std::size_t i = 0; i < count; ++i) {
    const double number = number_at(i);
    values[i] = std::isnan(number) ? missing : number;
  }
  return column;
}

template <class Value>
SEXP integers(std::size_t count, const Value& value_at) {
  constexpr bool kIsFlag = std::is_same_v<decltype(value_at(0)), bool>;
  const SEXP column = Rf_allocVector(kIsFlag ? LGLSXP : INTSXP, count);
  int* values = kIsFlag ? LOGICAL(column) : INTEGER(column);
  for (std::size_t i = 0; i < count; ++i) values[i] = value_at(i);
  return column;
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

void set_edges(SEXP dag, const std::vector<Edge>& edges) {
  const auto set = [&](int field, const auto& value_at) {
    SET_VECTOR_ELT(dag, field, integers(edges.size(), value_at));
  };
  set(kFrom, [&](std::size_t i) { return edges[i].from + 1; });
  set(kTo, [&](std::size_t i) { return edges[i].to + 1; });
  set(kIsBidirected, [&](std::size_t i) { return edges[i].bidirected; });
}

/// Those of `fields` that are empty share one vector of `count` NAs.
void fill_numbers(SEXP dag, std::initializer_list<int> fields, std::size_t count,
                  Control& control) {
  SEXP missing = nullptr;
  for (const int field : fields) {
    if (Rf_xlength(VECTOR_ELT(dag, field)) > 0) continue;
    if (missing == nullptr) missing = numbers(count, [](std::size_t) { return kNotStated; });
    SET_VECTOR_ELT(dag, field, missing);
  }
  // Among millions of strings, each allocation may collect garbage for half a second.
  if (count > kItemsBetweenChecks) control.check();
}

/// Keeps the first mention of each edge, with the coefficient that any mention states.
void drop_repeats(SEXP dag, std::vector<Edge>& edges, Control& control) {
  const auto column = [&](int field) {
    if (Rf_xlength(VECTOR_ELT(dag, field)) != static_cast<R_xlen_t>(edges.size())) {
      fail_damaged_graph();
    }
    return REAL_RO(VECTOR_ELT(dag, field));
  };
  const double* stated = column(kBeta);
  EdgeIndex index(edges.size());
  std::vector<std::size_t> kept;
  std::vector<double> beta;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (i % kItemsBetweenChecks == 0) control.check();
    const std::size_t number = index.insert(edges[i]);
    if (number == kept.size()) {
      kept.push_back(i);
      beta.push_back(stated[i]);
    } else if (std::isnan(beta[number])) {
      beta[number] = stated[i];
    } else if (!std::isnan(stated[i]) && stated[i] != beta[number]) {
      throw Failure("two_coefficients", {edges[i].from, edges[i].to});
    }
  }
  SET_VECTOR_ELT(dag, kBeta, numbers(kept.size(), [&](std::size_t i) { return beta[i]; }));
  for (const int field : {kBendX, kBendY}) {
    control.check();
    const double* bend = column(field);
    std::vector<double> first(kept.size(), kNotStated);
    for (std::size_t i = edges.size(); i-- > 0;) {
      if (!std::isnan(bend[i])) first[index.find(edges[i])] = bend[i];
    }
    SET_VECTOR_ELT(dag, field, numbers(kept.size(), [&](std::size_t i) { return first[i]; }));
  }
  for (std::size_t i = 0; i < kept.size(); ++i) edges[i] = edges[kept[i]];
  edges.resize(kept.size());
  control.check();
  set_edges(dag, edges);
}

/// Fills in what `dag` leaves unsaid, and indexes it. `names` are its nodes.
void complete(SEXP dag, std::vector<Edge> edges, const std::vector<std::string_view>& names,
              Control& control) {
  const int size = static_cast<int>(names.size());
  for (const Edge& edge : edges) {
    if (edge.from == edge.to) throw Failure(edge.bidirected ? "loop" : "cycle", {edge.from});
  }
  fill_numbers(dag, {kBeta, kBendX, kBendY}, edges.size(), control);
  fill_numbers(dag, {kX, kY}, size, control);
  if (Rf_xlength(VECTOR_ELT(dag, kLabel)) == 0) {
    SET_VECTOR_ELT(dag, kLabel, texts(size, control, [](std::size_t) { return ""; }));
  }

  MixedGraph graph = MixedGraph::acyclic(size, edges, control);
  if (graph.has_repeats()) {
    drop_repeats(dag, edges, control);
    graph = MixedGraph::acyclic(size, edges, control);
  }
  control.check();
  const std::vector<int>& index = graph.index();
  SET_VECTOR_ELT(dag, kGraphIndex, Rf_allocVector(INTSXP, index.size()));
  std::copy(index.begin(), index.end(), INTEGER(VECTOR_ELT(dag, kGraphIndex)));
  control.check();
  const std::size_t length = table_length(size);
  SET_VECTOR_ELT(dag, kNameIndex, Rf_allocVector(INTSXP, length));
  control.check();
  fill_slots(names, INTEGER(VECTOR_ELT(dag, kNameIndex)), length);
}

}  // namespace

// Whether the strings `text` need no check of their encoding. Far quicker than validUTF8().
// [[Rcpp::export(rng = false)]]
bool is_ascii_cpp(SEXP text) {
  return std::all_of(STRING_PTR_RO(text), STRING_PTR_RO(text) + XLENGTH(text), is_ascii);
}

// `fields` has some of the fields of `blank`, at least `nodes`, `from` and `to`.
// [[Rcpp::export(rng = false)]]
SEXP build_dag_cpp(SEXP fields, SEXP blank, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const Shield dag(Rf_shallow_duplicate(blank));
    const SEXP names = Rf_getAttrib(blank, R_NamesSymbol);
    for (int field = 0; field < kGraphIndex; ++field) {
      const SEXP value = element_of(fields, STRING_ELT(names, field));
      if (value == R_NilValue) continue;
      if (TYPEOF(value) != TYPEOF(VECTOR_ELT(blank, field))) fail_damaged_graph();
      SET_VECTOR_ELT(dag, field, value);
    }
    if (Rf_xlength(VECTOR_ELT(dag, kIsBidirected)) == 0) {
      const std::size_t count = Rf_xlength(VECTOR_ELT(dag, kFrom));
      SET_VECTOR_ELT(dag, kIsBidirected, integers(count, [](std::size_t) { return false; }));
    }
    const int size = Rf_length(VECTOR_ELT(dag, kNodes));
    const SEXP* nodes = STRING_PTR_RO(VECTOR_ELT(dag, kNodes));
    std::vector<std::string_view> bytes(size);
    for (int node = 0; node < size; ++node) bytes[node] = bytes_of(nodes[node]);
    c.check();
    complete(dag, edges_from_r(dag, size, true), bytes, c);
    return dag;
  });
}
