// The edges of tables, matrices and bnlearn's networks, as positions among their nodes.

#include <algorithm>
#include <numeric>
#include <vector>

#include "dag_view.h"
#include "name_numbers.h"

using namespace condep;
using Rcpp::Named;

namespace {

/// The rows and then the columns of the cells that are not 0.
template <class Value>
std::vector<int> nonzero_cells(const Value* values, int size, Control& control) {
  std::vector<int> rows;
  std::vector<int> columns;
  for (int column = 1; column <= size; ++column, values += size) {
    if (column % 64 == 0) control.check();
    for (int row = 0; row < size; ++row) {
      if (values[row] != 0) rows.push_back(row + 1);
    }
    columns.resize(rows.size(), column);
  }
  rows.insert(rows.end(), columns.begin(), columns.end());
  return rows;
}

/// Calls `visit` with each string of `names`, which may be NULL.
template <class Visit>
void for_each_name(SEXP names, const Visit& visit) {
  if (names == R_NilValue) return;
  if (TYPEOF(names) != STRSXP) fail_damaged_graph();
  const SEXP* first = STRING_PTR_RO(names);
  std::for_each(first, first + XLENGTH(names), visit);
}

}  // namespace

// The position of the first of `names` that is missing or only white space, or 0.
// [[Rcpp::export(rng = false)]]
int first_blank_cpp(Rcpp::CharacterVector names) {
  const SEXP* first = STRING_PTR_RO(names);
  const R_xlen_t i = std::find_if(first, first + names.size(), is_blank_name) - first;
  return i < names.size() ? i + 1 : 0;
}

// The `nodes` that two columns of names hold, row by row, and the columns as positions among those.
// A blank name is NA.
// [[Rcpp::export(rng = false)]]
SEXP number_ends_cpp(Rcpp::CharacterVector from, Rcpp::CharacterVector to, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const R_xlen_t rows = std::min(from.size(), to.size());
    const Progress progress(c, "Reading the graph", 0);
    NameNumbers nodes(rows / 2 + 2, c);
    Rcpp::IntegerVector starts(Rcpp::no_init(rows));
    Rcpp::IntegerVector ends(Rcpp::no_init(rows));
    const SEXP* from_names = STRING_PTR_RO(from);
    const SEXP* to_names = STRING_PTR_RO(to);
    for (R_xlen_t row = 0; row < rows; ++row) {
      starts.begin()[row] = nodes.position_or_na(from_names[row]);
      ends.begin()[row] = nodes.position_or_na(to_names[row]);
    }
    return Rcpp::List::create(Named("nodes") = nodes.names(), Named("from") = starts,
                              Named("to") = ends);
  });
}

// which(x != 0, arr.ind = TRUE) for a square matrix of numbers or logicals, without the copies.
// [[Rcpp::export(rng = false)]]
SEXP nonzero_cells_cpp(SEXP x, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const std::vector<int> cells = TYPEOF(x) == REALSXP
                                       ? nonzero_cells(REAL_RO(x), Rf_nrows(x), c)
                                       : nonzero_cells(INTEGER_RO(x), Rf_nrows(x), c);
    return Rcpp::IntegerMatrix(static_cast<int>(cells.size() / 2), 2, cells.begin());
  });
}

// The `order` of distinct arcs by `from` and then `to`, and whether they are `symmetric`.
// [[Rcpp::export(rng = false)]]
SEXP order_arcs_cpp(Rcpp::IntegerVector from, Rcpp::IntegerVector to, int size) {
  const auto sorted_by = [&](const int* keys, const std::vector<int>& arcs) {
    std::vector<int> starts(size + 1);
    for (const int arc : arcs) ++starts[keys[arc]];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<int> sorted(arcs.size());
    for (const int arc : arcs) sorted[starts[keys[arc] - 1]++] = arc;
    return sorted;
  };
  const int* rows = from.begin();
  const int* columns = to.begin();
  std::vector<int> arcs(from.size());
  std::iota(arcs.begin(), arcs.end(), 0);
  const std::vector<int> by_row = sorted_by(rows, sorted_by(columns, arcs));
  const std::vector<int> by_column = sorted_by(columns, by_row);
  const bool symmetric =
      std::equal(by_row.begin(), by_row.end(), by_column.begin(),
                 [&](int a, int b) { return rows[a] == columns[b] && columns[a] == rows[b]; });
  return Rcpp::List::create(Named("order") = wrap_positions(by_row),
                            Named("symmetric") = symmetric);
}

// `nodes` is bnlearn's named list of nodes, each with its parents and, in a bn, all its neighbours.
// An undirected arc makes each end a parent of the other, which is then shown as a cycle.
// [[Rcpp::export(rng = false)]]
SEXP network_fields_cpp(SEXP nodes, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const int size = Rf_length(nodes);
    NameNumbers numbers(size, c);
    for_each_name(Rf_getAttrib(nodes, R_NamesSymbol),
                  [&](SEXP name) { numbers.position_of(name); });
    if (TYPEOF(nodes) != VECSXP || numbers.size() != size) fail_damaged_graph();
    const auto position_of = [&](SEXP name) {
      return checked(numbers.position_of(name), size + 1);
    };
    const SEXP parents_key = PRINTNAME(Rf_install("parents"));
    const SEXP children_key = PRINTNAME(Rf_install("children"));
    const SEXP neighbours_key = PRINTNAME(Rf_install("nbr"));

    std::vector<int> from;
    std::vector<int> to;
    std::vector<int> last_parent(size + 1);
    for (int node = 1; node <= size; ++node) {
      const SEXP about = VECTOR_ELT(nodes, node - 1);
      const SEXP children = element_of(about, children_key);
      SEXP neighbours = element_of(about, neighbours_key);
      if (neighbours == R_NilValue) neighbours = element_of(about, parents_key);
      for_each_name(children, [&](SEXP child) { last_parent[position_of(child)] = node; });
      for_each_name(neighbours, [&](SEXP name) {
        const int neighbour = position_of(name);
        if (last_parent[neighbour] != node) from.push_back(neighbour);
      });
      to.resize(from.size(), node);
    }
    return Rcpp::List::create(Named("nodes") = numbers.names(), Named("from") = from,
                              Named("to") = to);
  });
}
