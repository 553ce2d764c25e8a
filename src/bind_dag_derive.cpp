// The graphs and data that derive from a DAG.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/causal/simulation.h"
#include "core/graph/equivalence.h"
#include "core/graph/relatives.h"
#include "dag_view.h"

using namespace condep;
using Rcpp::Named;

namespace {

/// Both ends of each edge in turn, as igraph takes them.
Rcpp::NumericVector ends_to_r(const std::vector<Edge>& edges) {
  Rcpp::NumericVector ends(Rcpp::no_init(2 * edges.size()));
  double* end = ends.begin();
  for (const Edge& edge : edges) {
    *end++ = edge.from + 1;
    *end++ = edge.to + 1;
  }
  return ends;
}

}  // namespace

// Whether each of a list of numeric or character vectors has a value that is not NA.
// [[Rcpp::export(rng = false)]]
SEXP has_values_cpp(SEXP columns) {
  const Shield found(Rf_allocVector(LGLSXP, XLENGTH(columns)));
  for (R_xlen_t j = 0; j < XLENGTH(columns); ++j) {
    const SEXP column = VECTOR_ELT(columns, j);
    const R_xlen_t count = Rf_xlength(column);
    bool has_value = count > 0;
    if (TYPEOF(column) == REALSXP) {
      has_value = std::any_of(REAL_RO(column), REAL_RO(column) + count,
                              [](double value) { return !std::isnan(value); });
    } else if (TYPEOF(column) == STRSXP) {
      has_value = std::any_of(STRING_PTR_RO(column), STRING_PTR_RO(column) + count,
                              [](SEXP text) { return text != NA_STRING; });
    }
    LOGICAL(found)[j] = has_value;
  }
  return found;
}

// [[Rcpp::export(rng = false)]]
SEXP moral_edges_cpp(SEXP dag, double max_edges, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    return ends_to_r(moral_edges(DagView(dag).graph(), max_edges, c));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpdag_cpp(SEXP dag, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const Cpdag cpdag = cpdag_of(view.graph().size(), view.edges(), c);
    return Rcpp::List::create(Named("ends") = ends_to_r(cpdag.arcs),
                              Named("reversible") = cpdag.reversible);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP are_equivalent_cpp(SEXP dag, SEXP other, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const DagView other_view(other);
    const int size = view.graph().size();
    if (other_view.graph().size() != size) return Rf_ScalarLogical(false);
    NodeSet same_node(size);
    for (int node = 0; node < size; ++node) {
      if ((node + 1) % kItemsBetweenChecks == 0) c.check();
      same_node[node] = view.find(other_view.name(node));
      if (same_node[node] == kAbsent) return Rf_ScalarLogical(false);
    }
    std::vector<Edge> others = other_view.edges();
    for (Edge& edge : others) edge = {same_node[edge.from], same_node[edge.to]};
    return Rf_ScalarLogical(are_equivalent(size, view.edges(), others, c));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP equivalent_dags_cpp(SEXP dag, int count, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const DagView view(dag);
    const auto found = equivalent_dags(view.graph().size(), view.edges(), count, c);
    Rcpp::List reversals(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) reversals[i] = wrap_positions(found[i]);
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
