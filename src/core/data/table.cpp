#include "core/data/table.h"

#include <algorithm>
#include <cmath>

#include "core/linalg/kernels.h"

namespace condep {

std::vector<int> first_infinite(const Table& table) {
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    const double* first = table.columns[j];
    if (first == nullptr || std::isfinite(dot(first, first, table.rows))) continue;
    const double* last = first + table.rows;
    const double* found = std::find_if(first, last, [](double x) { return std::isinf(x); });
    if (found != last) return {static_cast<int>(found - first), static_cast<int>(j)};
  }
  return {};
}

MissingCounts count_missing(const Table& table) {
  MissingCounts counts{std::vector<int>(table.rows), {}};
  const auto count = [&](const auto& is_missing) {
    int in_column = 0;
    for (std::size_t i = 0; i < table.rows; ++i) {
      counts.in_row[i] += is_missing(i);
      in_column += is_missing(i);
    }
    counts.in_column.push_back(in_column);
  };
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    if (const double* values = table.columns[j]) {
      count([values](std::size_t i) { return std::isnan(values[i]); });
    } else {
      count([codes = table.codes[j]](std::size_t i) { return codes[i] < 0; });
    }
  }
  return counts;
}

}  // namespace condep
