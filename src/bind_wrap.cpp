// Text for reports and plots; see R/report-text.R.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "r_values.h"

using namespace condep;

namespace {

bool is_space(SEXP characters, int i) {
  return i < LENGTH(characters) && CHAR(STRING_ELT(characters, i))[0] == ' ';
}

/// One past the last character of the line that starts at `first`.
int line_end(SEXP characters, const int* widths, const int* joints, int first, double room) {
  int full = first + 1;
  for (double used = widths[first]; full < LENGTH(characters); ++full) {
    used += widths[full];
    if (used > room) break;
  }
  if (full == LENGTH(characters)) return full;
  for (int end = full; end > first; --end) {
    if (is_space(characters, end)) return end;
  }
  for (int end = full; end > first; --end) {
    if (joints[end - 1] == TRUE) return end;
  }
  return full;
}

/// The characters of one string are in ASCII or share an encoding.
SEXP joined(SEXP characters, int first, int end) {
  std::string line;
  cetype_t encoding = CE_NATIVE;
  for (int i = first; i < end; ++i) {
    line += CHAR(STRING_ELT(characters, i));
    encoding = std::max(encoding, Rf_getCharCE(STRING_ELT(characters, i)));
  }
  return Rf_mkCharCE(line.c_str(), encoding);
}

}  // namespace

// `strings` is a list of the characters of each; `widths` and `joints` run through them all.
// [[Rcpp::export(rng = false)]]
Rcpp::List wrap_cpp(Rcpp::List strings, Rcpp::IntegerVector widths, Rcpp::LogicalVector joints,
                    double room) {
  Rcpp::List result(strings.size());
  R_xlen_t offset = 0;
  for (R_xlen_t k = 0; k < strings.size(); ++k) {
    const SEXP characters = strings[k];
    std::vector<std::pair<int, int>> spans;
    for (int first = 0; first < LENGTH(characters);) {
      const int end = line_end(characters, &widths[offset], &joints[offset], first, room);
      spans.emplace_back(first, end);
      first = is_space(characters, end) ? end + 1 : end;
    }
    const SEXP lines = SET_VECTOR_ELT(result, k, Rf_allocVector(STRSXP, spans.size()));
    for (R_xlen_t i = 0; i < XLENGTH(lines); ++i) {
      SET_STRING_ELT(lines, i, joined(characters, spans[i].first, spans[i].second));
    }
    offset += LENGTH(characters);
  }
  return result;
}

// Whether each string has a byte that is a control character of ASCII.
// [[Rcpp::export(rng = false)]]
SEXP has_control_cpp(SEXP text) {
  const SEXP found = Rf_allocVector(LGLSXP, Rf_xlength(text));
  for (R_xlen_t i = 0; i < Rf_xlength(text); ++i) {
    const SEXP string = STRING_ELT(text, i);
    LOGICAL(found)
    [i] = std::any_of(CHAR(string), CHAR(string) + LENGTH(string),
                      [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; });
  }
  return found;
}
