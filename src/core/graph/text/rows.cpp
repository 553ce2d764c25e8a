#include "core/graph/text/rows.h"

#include <limits>
#include <new>

#include "core/graph/mixed_graph.h"

namespace condep {

void append_rows(std::string& text, const std::vector<TextColumn>& columns, std::size_t rows,
                 Control& control) {
  for (std::size_t row = 0; row < rows; ++row) {
    if ((row + 1) % kItemsBetweenChecks == 0) control.check();
    for (const TextColumn& column : columns) {
      const std::size_t own = column.words.size() > 1 ? row : 0;
      text += column.words[column.codes != nullptr ? column.codes[row] - 1 : own];
    }
    if (text.size() > std::numeric_limits<int>::max()) throw std::bad_alloc();
  }
}

}  // namespace condep
