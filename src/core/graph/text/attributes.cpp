#include "core/graph/text/attributes.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>
#include <utility>

namespace condep {
namespace {

constexpr std::pair<std::string_view, Role> kRoleSpellings[] = {
    {"exposure", kExposure}, {"source", kExposure},   {"e", kExposure},
    {"outcome", kOutcome},   {"target", kOutcome},    {"o", kOutcome},
    {"latent", kLatent},     {"unobserved", kLatent}, {"l", kLatent},
    {"u", kLatent},          {"adjusted", kAdjusted}, {"a", kAdjusted},
    {"selected", kSelected}, {"s", kSelected}};

// More unknown keys than this would not help a reader.
constexpr std::size_t kMostIgnored = 20;

bool spells(const Token& token, std::string_view word) {
  return std::equal(token.text.begin(), token.text.end(), word.begin(), word.end(),
                    [](char typed, char lower) {
                      return (typed >= 'A' && typed <= 'Z' ? typed - 'A' + 'a' : typed) == lower;
                    });
}

/// kRoleCount if `key` is no role.
Role role_of(const Token& key) {
  for (const auto& [spelling, role] : kRoleSpellings) {
    if (spells(key, spelling)) return role;
  }
  return kRoleCount;
}

/// NaN unless all of `text` is a number.
double to_number(std::string_view text) {
  while (!text.empty() && (text.front() == ' ' || text.front() == '+')) text.remove_prefix(1);
  // DOT pins a position with "!".
  while (!text.empty() && (text.back() == ' ' || text.back() == '!')) text.remove_suffix(1);
  double number = kNotStated;
#ifdef __cpp_lib_to_chars
  const bool is_whole = std::from_chars(text.data(), text.data() + text.size(), number).ptr ==
                        text.data() + text.size();
#else
  // Several times slower, for the standard libraries that lack the above.
  const std::string terminated(text);
  char* end = nullptr;
  number = std::strtod(terminated.c_str(), &end);
  const bool is_whole = !text.empty() && end == terminated.c_str() + text.size();
#endif
  return is_whole ? number : kNotStated;
}

/// The text that Graphviz draws for a label.
std::string unescape_dot_label(std::string_view label) {
  constexpr std::pair<std::string_view, char> kEscapes[] = {
      {"\\\\", '\\'}, {"\\n", '\n'}, {"&amp;", '&'}, {"&#92;&#92;", '\\'}};
  std::string text;
  while (!label.empty()) {
    const auto* escape = std::find_if(std::begin(kEscapes), std::end(kEscapes), [&](auto& entry) {
      return label.substr(0, entry.first.size()) == entry.first;
    });
    const bool is_plain = escape == std::end(kEscapes);
    text += is_plain ? label.front() : escape->second;
    label.remove_prefix(is_plain ? 1 : escape->first.size());
  }
  return text;
}

}  // namespace

bool is_keyword(const Token& token, std::string_view keyword) {
  return token.symbol == Symbol::kName && !token.quoted && spells(token, keyword);
}

void AttributeReader::apply_to_graph(const Attribute& attribute) {
  if (spells(attribute.key, dialect_ == Dialect::kDot ? "frame" : "bb")) {
    const std::array<double, 4> box = numbers_of<4>(attribute, "\"0,0,1,1\"");
    diagram_.box.assign(box.begin(), box.end());
  } else if (dialect_ == Dialect::kDagitty) {
    lexer_.fail("only `bb` can be set with `=`; an edge is written a -> b", attribute.key.offset);
  } else if (spells(attribute.key, "dir")) {
    lexer_.fail("`dir` must be set on each edge", attribute.key.offset);
  }
}

void AttributeReader::apply_to_node(const Attribute& attribute, int node) {
  std::vector<NodeNotes>& noted = diagram_.node_notes;
  if (noted.size() <= static_cast<std::size_t>(node)) {
    noted.resize(diagram_.nodes.names().capacity());
  }
  NodeNotes& notes = noted[node];
  if (spells(attribute.key, "pos")) {
    notes.position = point_of(attribute);
  } else if (const Role role = role_of(attribute.key); role != kRoleCount) {
    notes.roles[role] = flag_of(attribute);
  } else if (!spells(attribute.key, "label")) {
    ignore(attribute, "a node can be exposure, outcome, latent, adjusted or selected");
  } else if (dialect_ == Dialect::kDagitty) {
    notes.label = value_of(attribute).text;
  } else {
    const std::string_view label =
        diagram_.store.emplace_back(unescape_dot_label(value_of(attribute).text));
    notes.label = label == diagram_.nodes.names()[node] ? "" : label;
  }
}

void AttributeReader::apply_to_edge(const Attribute& attribute, Edge& edge, EdgeNotes& notes) {
  if (spells(attribute.key, "beta")) {
    notes.beta = numbers_of<1>(attribute, "0.5")[0];
  } else if (spells(attribute.key, dialect_ == Dialect::kDot ? "bend" : "pos")) {
    notes.bend = point_of(attribute);
  } else if (spells(attribute.key, "dir")) {
    direct(attribute, edge);
  } else {
    ignore(attribute,
           "an edge takes beta and pos, and a node's role goes in a statement of its own");
  }
}

const Token& AttributeReader::value_of(const Attribute& attribute) const {
  if (!attribute.value) lexer_.fail(attribute.key.shown() + " needs a value", attribute.key.offset);
  return *attribute.value;
}

bool AttributeReader::flag_of(const Attribute& attribute) const {
  if (!attribute.value) return true;
  const Token& value = *attribute.value;
  if (spells(value, "true") || spells(value, "1")) return true;
  if (spells(value, "false") || spells(value, "0")) return false;
  lexer_.fail(attribute.key.shown() + " must be true or false", value.offset);
}

template <std::size_t Count>
std::array<double, Count> AttributeReader::numbers_of(const Attribute& attribute,
                                                      const char* example) const {
  const Token& value = value_of(attribute);
  std::array<double, Count> numbers{};
  std::string_view rest = value.text;
  for (std::size_t i = 0; i < Count; ++i) {
    const std::size_t length = i + 1 < Count ? std::min(rest.find(','), rest.size()) : rest.size();
    numbers[i] = to_number(rest.substr(0, length));
    if (!std::isfinite(numbers[i])) {
      lexer_.fail(attribute.key.shown() + " needs a value such as " + example, value.offset);
    }
    rest.remove_prefix(std::min(length + 1, rest.size()));
  }
  return numbers;
}

Point AttributeReader::point_of(const Attribute& attribute) const {
  const std::array<double, 2> numbers = numbers_of<2>(attribute, "\"1.5,2\"");
  return {numbers[0], dialect_ == Dialect::kDot ? 0 - numbers[1] : numbers[1]};
}

void AttributeReader::direct(const Attribute& attribute, Edge& edge) const {
  const Token& value = value_of(attribute);
  if (spells(value, "both")) {
    edge.bidirected = true;
  } else if (spells(value, "back")) {
    std::swap(edge.from, edge.to);
  } else if (!spells(value, "forward")) {
    lexer_.fail("`dir` must be forward, back or both", value.offset);
  }
}

// dagitty lets a text carry any key with a value. A key alone can only be a misspelled role.
void AttributeReader::ignore(const Attribute& attribute, const char* known) {
  const std::string_view key = attribute.key.text;
  if (!attribute.value)
    lexer_.fail("unknown attribute " + attribute.key.shown() + "; " + known, attribute.key.offset);
  std::vector<std::string_view>& ignored = diagram_.ignored;
  if (dialect_ == Dialect::kDagitty && ignored.size() < kMostIgnored &&
      std::find(ignored.begin(), ignored.end(), key) == ignored.end()) {
    ignored.push_back(key);
  }
}

}  // namespace condep
