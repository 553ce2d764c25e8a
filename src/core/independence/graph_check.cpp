#include "core/independence/graph_check.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/independence/tests.h"

namespace condep {
namespace {

std::size_t complete_rows(const Table& table, const Statement& columns) {
  std::size_t count = 0;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const auto is_missing = [&](int column) { return std::isnan(table.columns[column][row]); };
    if (std::none_of(columns.begin(), columns.end(), is_missing)) ++count;
  }
  return count;
}

// The neighbours of either node separate the pair. Those of both also keep a missed link from
// showing in the pairs around it, so they are used unless that costs too many rows.
Statement separation(const Table& table, int x, int y, const std::vector<int>& around_x,
                     const std::vector<int>& around_y) {
  constexpr std::size_t kRowsPerConfounder = 10;
  Statement both{x, y};
  std::set_union(around_x.begin(), around_x.end(), around_y.begin(), around_y.end(),
                 std::back_inserter(both));
  Statement one{x, y};
  const std::vector<int>& fewer = around_x.size() <= around_y.size() ? around_x : around_y;
  one.insert(one.end(), fewer.begin(), fewer.end());

  const std::size_t rows = complete_rows(table, both);
  const bool affordable = rows >= kRowsPerConfounder * (both.size() - 2) &&
                          (rows == table.rows || 2 * rows >= complete_rows(table, one));
  return affordable ? both : one;
}

}  // namespace

std::vector<TestResult> test_missing_edges(const Table& table, const std::vector<int>& from,
                                           const std::vector<int>& to,
                                           const std::vector<std::vector<int>>& neighbours,
                                           Control& control) {
  const auto statement = [&](std::size_t i) {
    Statement columns = separation(table, from[i], to[i], neighbours[from[i]], neighbours[to[i]]);
    for (std::size_t j = neighbours.size(); j < table.columns.size(); ++j) {
      columns.push_back(static_cast<int>(j));
    }
    return columns;
  };
  return test_statements(table, from.size(), statement, TestMethod::kNonlinear, control);
}

}  // namespace condep
