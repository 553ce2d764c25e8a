#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/control.h"

namespace condep {

/// A word for each row: `words[codes[row] - 1]`, or without codes the row's own or the only one.
struct TextColumn {
  std::vector<std::string_view> words;
  const int* codes = nullptr;
};

/// Appends the words of each row in turn. Throws std::bad_alloc past the length that an int holds.
void append_rows(std::string& text, const std::vector<TextColumn>& columns, std::size_t rows,
                 Control& control);

}  // namespace condep
