#include "core/graph/text/model_string.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/support/failure.h"

namespace condep {
namespace {

constexpr std::string_view kSpaces = " \t\n\v\f\r";

bool is_sign(char byte) { return byte == '[' || byte == ']' || byte == '|' || byte == ':'; }

/// Reads the brackets that open at `start` into `names`, and returns the offset after them.
std::size_t read_entry(std::string_view text, std::size_t start,
                       std::vector<std::string_view>& names) {
  names.clear();
  std::size_t sign = start;
  for (char expected = '['; sign < text.size() && text[sign] == expected;) {
    const std::size_t end =
        std::find_if(text.begin() + sign + 1, text.end(), is_sign) - text.begin();
    names.push_back(text.substr(sign + 1, end - sign - 1));
    if (names.back().empty()) break;
    if (end < text.size() && text[end] == ']') return end + 1;
    sign = end;
    expected = names.size() == 1 ? '|' : ':';
  }
  fail_syntax("model_string", start);
}

}  // namespace

Diagram parse_model_string(std::string_view text, std::size_t start, const TextLimits& limits,
                           Control& control) {
  Diagram diagram;
  Progress progress(control, "Reading the graph", 0);
  std::vector<std::string_view> names;
  std::vector<std::string_view> parents;
  for (std::size_t offset = start; offset < text.size();
       offset = text.find_first_not_of(kSpaces, offset)) {
    offset = read_entry(text, offset, names);
    parents.insert(parents.end(), names.begin() + 1, names.end());
    if (parents.size() > limits.edges) throw Failure("too_many_edges");
    diagram.edges.resize(parents.size(), {0, diagram.node(names[0], limits)});
    progress.advance();
  }
  for (std::size_t i = 0; i < parents.size(); ++i) {
    if (i % kItemsBetweenChecks == 0) control.check();
    diagram.edges[i].from = diagram.node(parents[i], limits);
  }
  return diagram;
}

}  // namespace condep
