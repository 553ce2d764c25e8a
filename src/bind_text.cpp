// Long texts, without an R string for each of their parts.

#include <string>
#include <vector>

#include "dag_view.h"

using namespace condep;

// Pastes the character vectors `pieces`, in UTF-8, side by side as paste0() does, and joins the
// rows of each of `count` groups. `groups` has each row's, from 1.
// [[Rcpp::export(rng = false)]]
SEXP join_rows_cpp(SEXP pieces, SEXP groups, int count, std::string separator, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const NodeSet group_of = nodes_from_r(groups, count);
    std::vector<const SEXP*> columns;
    std::vector<std::size_t> strides;
    for (R_xlen_t j = 0; j < Rf_xlength(pieces); ++j) {
      const SEXP piece = VECTOR_ELT(pieces, j);
      const std::size_t length = Rf_xlength(piece);
      if (piece == R_NilValue) continue;
      if (TYPEOF(piece) != STRSXP || (length != 1 && length != group_of.size())) {
        fail_damaged_graph();
      }
      columns.push_back(STRING_PTR_RO(piece));
      strides.push_back(length > 1);
    }

    std::vector<std::string> texts(count);
    for (std::size_t row = 0; row < group_of.size(); ++row) {
      if ((row + 1) % kItemsBetweenChecks == 0) c.check();
      std::string& text = texts[group_of[row]];
      if (!text.empty()) text += separator;
      for (std::size_t j = 0; j < columns.size(); ++j)
        text += bytes_of(columns[j][row * strides[j]]);
    }
    const Shield joined(Rf_allocVector(STRSXP, count));
    for (int i = 0; i < count; ++i) {
      if ((i + 1) % kItemsBetweenChecks == 0) c.check();
      SET_STRING_ELT(joined, i, text_to_r(texts[i]));
    }
    return joined;
  });
}
