#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "host.h"

namespace {

// As bytes, so that neither the locale nor a broken encoding matters: ASCII's spaces, and in UTF-8
// the no-break, narrow no-break and ideographic ones.
constexpr std::array<std::string_view, 9> kSpaces = {
    " ", "\t", "\n", "\v", "\f", "\r", "\xC2\xA0", "\xE2\x80\xAF", "\xE3\x80\x80"};

bool is_blank(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.substr(0, space.size()) == space) text.remove_prefix(space.size());
    }
  }
  return text.empty();
}

/// How often each of the codes 1 to `levels` occurs. Element 0 counts all others.
std::vector<int> count_codes(const int* codes, R_xlen_t rows, unsigned levels) {
  // Counting in turn into several tables spares a run of one code the wait for its own counter.
  constexpr unsigned kTables = 4;
  std::vector<int> counts(std::size_t{kTables} * (levels + 1));
  for (R_xlen_t i = 0; i < rows; ++i) {
    const auto code = static_cast<unsigned>(codes[i]);
    ++counts[std::size_t{kTables} * (code <= levels ? code : 0) +
             static_cast<unsigned>(i) % kTables];
  }
  for (std::size_t code = 0; code <= levels; ++code) {
    const int* own = &counts[kTables * code];
    counts[code] = own[0] + own[1] + own[2] + own[3];
  }
  counts.resize(levels + 1);
  return counts;
}

}  // namespace

// Drops the levels that are blank, NA or unused. Returns the `codes`, uncopied if nothing changes,
// the `levels` with their `counts`, and whether any level has a digit and every level a colon.
// [[Rcpp::export(rng = false)]]
SEXP used_levels_cpp(SEXP codes, SEXP levels) {
  const R_xlen_t rows = Rf_xlength(codes);
  const auto size = static_cast<unsigned>(Rf_xlength(levels));
  const int* old_codes = INTEGER_RO(codes);
  const std::vector<int> counts = count_codes(old_codes, rows, size);

  std::vector<int> recoded(size + 1, NA_INTEGER);
  int used = 0;
  bool digits = false;
  bool colons = true;
  for (unsigned code = 1; code <= size; ++code) {
    const SEXP level = STRING_ELT(levels, code - 1);
    const std::string_view text = CHAR(level);
    if (counts[code] == 0 || level == NA_STRING || is_blank(text)) continue;
    recoded[code] = ++used;
    // The last byte starts a full-width digit.
    digits = digits || text.find_first_of("0123456789\xEF") != std::string_view::npos;
    colons = colons && text.find(':') != std::string_view::npos;
  }

  const condep::Shield used_levels(Rf_allocVector(STRSXP, used));
  const condep::Shield used_counts(Rf_allocVector(INTSXP, used));
  for (unsigned code = 1; code <= size; ++code) {
    if (recoded[code] == NA_INTEGER) continue;
    SET_STRING_ELT(used_levels, recoded[code] - 1, STRING_ELT(levels, code - 1));
    INTEGER(used_counts)[recoded[code] - 1] = counts[code];
  }
  const bool is_whole = static_cast<unsigned>(used) == size && counts[0] == 0;
  const condep::Shield new_codes(is_whole ? codes : Rf_allocVector(INTSXP, rows));
  if (!is_whole) {
    std::transform(old_codes, old_codes + rows, INTEGER(new_codes),
                   [&](unsigned code) { return recoded[code <= size ? code : 0]; });
  }
  return condep::named_list({{"codes", SEXP{new_codes}},
                             {"levels", SEXP{used_levels}},
                             {"counts", SEXP{used_counts}},
                             {"digits", Rf_ScalarLogical(digits)},
                             {"colons", Rf_ScalarLogical(colons)}});
}
