// Reading input: the loops over rows that the intake needs, and the parser of DAG text.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/data/repeats.h"
#include "core/data/row_order.h"
#include "core/graph/text/parser.h"
#include "core/graph/text/rows.h"
#include "core/support/simd.h"
#include "host.h"

using namespace condep;
using Rcpp::Named;

// bit64 keeps each integer in the bits of a double. Its methods may not be loaded, or installed.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector integer64_values_cpp(Rcpp::NumericVector bits) {
  Rcpp::NumericVector values(bits.size());
  std::transform(bits.begin(), bits.end(), values.begin(), [](const double& stored) {
    std::int64_t value = 0;
    std::memcpy(&value, &stored, sizeof value);
    return value == std::numeric_limits<std::int64_t>::min() ? NA_REAL : static_cast<double>(value);
  });
  return values;
}

// Numbers the strings by their addresses, in a quarter of the time of match(x, unique(x)). The same
// text in two encodings gets two numbers. `first` is where each number first occurs.
// [[Rcpp::export(rng = false)]]
SEXP number_strings_cpp(Rcpp::CharacterVector text) {
  Rcpp::IntegerVector numbers(Rcpp::no_init(text.size()));
  const SEXP* strings = STRING_PTR_RO(text);
  std::unordered_map<SEXP, int> known;
  std::vector<int> first;
  for (int i = 0, rows = text.size(), *number = numbers.begin(); i < rows; ++i) {
    const auto [entry, is_new] = known.try_emplace(strings[i], static_cast<int>(first.size()) + 1);
    if (is_new) first.push_back(i);
    number[i] = entry->second;
  }
  return named_list({{"numbers", SEXP{numbers}}, {"first", SEXP{wrap_positions(first)}}});
}

// The positions of the strings that do not start with a visible character of ASCII.
// [[Rcpp::export(rng = false)]]
SEXP starts_unusually_cpp(Rcpp::CharacterVector text) {
  std::vector<int> found;
  for (int i = 0, count = text.size(); i < count; ++i) {
    const auto first = static_cast<unsigned char>(*CHAR(STRING_ELT(text, i)));
    if (first <= ' ' || first > '~') found.push_back(i);
  }
  return wrap_positions(found);
}

// The positions of the values that are not 0, in a fifth of the time of which(x != 0 | is.na(x)).
// [[Rcpp::export(rng = false)]]
SEXP nonzero_cells_cpp(SEXP x, SEXP control) {
  return run(control, [&](Control&) -> SEXP {
    std::vector<double> cells;
    const auto scan = [&, count = XLENGTH(x)](const auto* values) {
      for (R_xlen_t i = 0; i < count; ++i) {
        if (values[i] != 0) cells.push_back(static_cast<double>(i + 1));
      }
    };
    TYPEOF(x) == REALSXP ? scan(REAL_RO(x)) : scan(INTEGER_RO(x));
    return to_vector<REALSXP>(cells);
  });
}

// One string from blocks of columns, each block row by row. A column is a factor, or UTF-8 text
// that is recycled. paste() takes four times as long, since it needs a vector of all the pieces.
// [[Rcpp::export(rng = false)]]
SEXP join_blocks_cpp(Rcpp::List blocks, Rcpp::IntegerVector rows, SEXP control) {
  return run(control, [&](Control& c) {
    std::string text;
    for (R_xlen_t block = 0; block < blocks.size(); ++block) {
      std::vector<TextColumn> columns;
      for (const SEXP column : Rcpp::List(blocks[block])) {
        const SEXP words = Rf_isFactor(column) ? Rf_getAttrib(column, R_LevelsSymbol) : column;
        columns.push_back({{}, words == column ? nullptr : INTEGER_RO(column)});
        for (const SEXP word : Rcpp::CharacterVector(words))
          columns.back().words.emplace_back(CHAR(word), LENGTH(word));
      }
      append_rows(text, columns, rows[block], c);
    }
    return Rf_ScalarString(Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8));
  });
}

// NULL if there is nothing to remark on.
// [[Rcpp::export(rng = false)]]
SEXP inspect_table_cpp(SEXP table, bool undeclared, SEXP control) {
  return run(control, [&](Control& core) {
    const Table view = coded_table_view(table);
    const std::vector<int> infinite = first_infinite(view);
    const double copies = undeclared ? joined_copies(view, core) : 0;
    const RowOrder order = undeclared ? inspect_row_order(view, core) : RowOrder{};
    if (infinite.empty() && copies == 0 && order.wandering.empty() && !order.neighbours_alike) {
      return R_NilValue;
    }
    return named_list({{"infinite", SEXP{wrap_positions(infinite)}},
                       {"copies", Rf_ScalarReal(copies)},
                       {"wandering", SEXP{wrap_positions(order.wandering)}},
                       {"alike", Rf_ScalarLogical(order.neighbours_alike)}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP count_missing_cpp(SEXP table) {
  const MissingCounts counts = count_missing(coded_table_view(table));
  return named_list({{"rows", SEXP{to_vector<REALSXP>(counts.in_row)}},
                     {"columns", SEXP{to_vector<REALSXP>(counts.in_column)}}});
}

// [[Rcpp::export(rng = false)]]
bool avx2_enabled_cpp() { return avx2_enabled(); }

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
        Named("heads") = value_column<INTSXP>(edges, [](auto& e) { return e.arrowheads(); }),
        Named("box") = to_vector<REALSXP>(diagram.box),
        Named("node_notes") = node_notes_to_r(diagram.node_notes, c),
        Named("edge_notes") = edge_notes_to_r(diagram.edge_notes),
        Named("ignored") = text_column(diagram.ignored, c, itself),
        Named("has_plain_ends") = diagram.has_plain_ends,
        Named("strays") = wrap_positions(diagram.strays));
  });
}
