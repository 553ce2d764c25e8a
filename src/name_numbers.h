#pragma once

#include <cstddef>
#include <vector>

#include "core/graph/hash_index.h"
#include "core/graph/text/lexer.h"
#include "dag_view.h"
#include "string_memo.h"

namespace condep {

inline bool is_blank_name(SEXP name) {
  return name == NA_STRING || bytes_of(name).find_first_not_of(" \t\r\n") == std::string_view::npos;
}

/// Numbers R's strings in the order in which they come. As for match(), a text is the same in any
/// encoding. The strings must outlive this object.
class NameNumbers {
 public:
  NameNumbers(std::size_t expected, Control& control)
      : control_(control), memo_(expected), index_(expected) {}

  /// From 1, as R counts.
  int position_of(SEXP name) {
    return remembered(name, [&] { return insert(name); });
  }

  /// The same, but a blank name is NA.
  int position_or_na(SEXP name) {
    return remembered(name, [&] { return is_blank_name(name) ? NA_INTEGER : insert(name); });
  }

  int size() const { return static_cast<int>(names_.size()); }

  Rcpp::CharacterVector names() const {
    const Rcpp::CharacterVector names(names_.size());
    for (int i = 0; i < size(); ++i) {
      if ((i + 1) % kItemsBetweenChecks == 0) control_.check();
      SET_STRING_ELT(names, i, names_[i]);
    }
    return names;
  }

 private:
  template <class Find>
  int remembered(SEXP name, const Find& find) {
    if (++asked_ % kItemsBetweenChecks == 0) control_.check();
    return memo_.number_of(name, find);
  }

  int insert(SEXP name) {
    const int number =
        index_.insert(Rf_getCharCE(name) == CE_BYTES ? CHAR(name) : Rf_translateCharUTF8(name));
    if (number == size()) names_.push_back(name);
    return number + 1;
  }

  Control& control_;
  StringMemo memo_;
  NameIndex index_;
  std::vector<SEXP> names_;
  std::size_t asked_ = 0;
};

}  // namespace condep
