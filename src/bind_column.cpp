// Which kind of column a vector is. R reads the patterns in text and words every error; see
// R/input-column.R and R/input-text.R.

#include "bind_column.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace condep {
namespace {

// factor(cylinders) is meant; a factor of many prices was misread.
constexpr int kMostTrustedLevels = 10;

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

/// The levels that are neither blank, NA nor unused, and the codes of the rows among them.
struct UsedLevels {
  Rcpp::RObject codes;
  Rcpp::RObject levels;
  int count = 0;
  bool any_has_digit = false;
  bool all_have_colon = true;
  bool most_rows_unique = false;
};

/// The codes are not copied unless they change.
UsedLevels used_levels(SEXP codes, SEXP levels) {
  const R_xlen_t rows = Rf_xlength(codes);
  const auto size = static_cast<unsigned>(Rf_xlength(levels));
  const int* old_codes = INTEGER_RO(codes);
  const std::vector<int> counts = count_codes(old_codes, rows, size);

  UsedLevels used{codes, levels};
  std::vector<int> recoded(size + 1, NA_INTEGER);
  R_xlen_t observed = 0;
  R_xlen_t unique = 0;
  for (unsigned code = 1; code <= size; ++code) {
    const SEXP level = STRING_ELT(levels, code - 1);
    const std::string_view text = CHAR(level);
    if (counts[code] == 0 || level == NA_STRING || is_blank(text)) continue;
    recoded[code] = ++used.count;
    observed += counts[code];
    unique += counts[code] == 1 ? 1 : 0;
    // The last byte starts a full-width digit.
    used.any_has_digit |= text.find_first_of("0123456789\xEF") != std::string_view::npos;
    used.all_have_colon &= text.find(':') != std::string_view::npos;
  }
  used.most_rows_unique = 2 * unique > observed;
  if (static_cast<unsigned>(used.count) == size && counts[0] == 0) return used;

  used.levels = Rf_allocVector(STRSXP, used.count);
  for (unsigned code = 1; code <= size; ++code) {
    if (recoded[code] == NA_INTEGER) continue;
    SET_STRING_ELT(used.levels, recoded[code] - 1, STRING_ELT(levels, code - 1));
  }
  used.codes = Rf_allocVector(INTSXP, rows);
  std::transform(old_codes, old_codes + rows, INTEGER(used.codes),
                 [&](unsigned code) { return recoded[code <= size ? code : 0]; });
  return used;
}

SEXP new_column(const Rcpp::RObject& values, const char* kind, SEXP levels = R_NilValue) {
  return named_list({{"values", values}, {"kind", Rf_mkString(kind)}, {"levels", levels}});
}

SEXP number_column(const Rcpp::RObject& values) {
  return new_column(call_r("as.double", {values}), "number");
}

/// Called as a function, `attributes<-` shares a long vector's values instead of copying them.
SEXP without_attributes(SEXP x) { return call_r("attributes<-", {x, R_NilValue}); }

UsedLevels factor_levels(SEXP x) {
  const Shield levels(Rf_coerceVector(Rf_getAttrib(x, R_LevelsSymbol), STRSXP));
  const Shield codes(without_attributes(x));
  return used_levels(codes, levels);
}

/// R keeps one copy of each string in each encoding, so the rows are told apart by address, and
/// only the distinct ones are compared as text.
UsedLevels text_levels(SEXP x) {
  const R_xlen_t rows = XLENGTH(x);
  const Shield codes(Rf_allocVector(INTSXP, rows));
  int* code = INTEGER(codes);
  const SEXP* strings = STRING_PTR_RO(x);
  std::unordered_map<SEXP, int> numbers;
  for (R_xlen_t i = 0; i < rows; ++i) {
    code[i] = numbers.try_emplace(strings[i], static_cast<int>(numbers.size())).first->second;
  }
  const Shield distinct(Rf_allocVector(STRSXP, static_cast<R_xlen_t>(numbers.size())));
  for (const auto& [string, number] : numbers) SET_STRING_ELT(distinct, number, string);
  const Shield levels(call_r("sorted_values", {distinct}));
  const Shield positions(Rf_match(levels, distinct, NA_INTEGER));
  const int* position = INTEGER(positions);
  for (R_xlen_t i = 0; i < rows; ++i) code[i] = position[code[i]];
  return used_levels(codes, levels);
}

SEXP text_column(SEXP x, SEXP name, bool categories, SEXP call) {
  const bool is_factor = Rf_isFactor(x);
  const UsedLevels used = is_factor ? factor_levels(x) : text_levels(x);
  if (used.count == 0) return number_column(used.codes);
  if (used.all_have_colon && Rf_asLogical(call_r("are_durations", {used.levels})) == TRUE) {
    return number_column(call_r("duration_seconds", {used.levels, used.codes}));
  }
  if (is_factor && (used.count <= 2 || Rf_inherits(x, "ordered"))) {
    return new_column(used.codes, "ordered", used.levels);
  }
  if (used.any_has_digit && !(is_factor && used.count <= kMostTrustedLevels)) {
    call_r("check_not_stored_as_text",
           {used.levels, used.codes, Rf_ScalarLogical(is_factor), name, call});
  }
  if (used.most_rows_unique) call_r("abort_labels", {used.levels, name, call});
  if (!categories) call_r("abort_category", {used.levels, name, call});
  return new_column(used.codes, "category", used.levels);
}

}  // namespace

SEXP convert_column(SEXP x, SEXP name, bool categories, SEXP call) {
  const bool is_wrapped = Rf_isArray(x) || (Rf_isObject(x) && !Rf_isFactor(x));
  const Shield bare(is_wrapped ? call_r("unwrap_column", {x, name, call}) : x);
  if (Rf_isFactor(bare) || Rf_isString(bare)) return text_column(bare, name, categories, call);
  if (Rf_isLogical(bare)) return new_column(without_attributes(bare), "ordered");
  if (!Rf_isReal(bare) && !Rf_isInteger(bare)) call_r("abort_column_type", {bare, name, call});
  return number_column(SEXP{bare});
}

}  // namespace condep

// [[Rcpp::export(rng = false)]]
SEXP convert_column_cpp(SEXP x, SEXP name, bool categories, SEXP call) {
  return condep::convert_column(x, name, categories, call);
}
