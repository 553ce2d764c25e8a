#include "core/graph/text/attributes.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>
#include <utility>

namespace condep {
namespace {

constexpr std::string_view kRoleNames[] = {"exposure", "outcome", "latent", "adjusted", "selected"};

// Only dagitty has these. To Graphviz, `target` belongs to a link.
constexpr std::pair<std::string_view, Role> kRoleAliases[] = {
    {"source", kExposure}, {"e", kExposure}, {"target", kOutcome}, {"o", kOutcome},
    {"l", kLatent},        {"u", kLatent},   {"a", kAdjusted},     {"s", kSelected}};

// More unknown keys than this would not help a reader.
constexpr std::size_t kMostIgnored = 20;

bool spells(const Token& token, std::string_view word) {
  return std::equal(token.text.begin(), token.text.end(), word.begin(), word.end(),
                    [](char typed, char lower) {
                      return (typed >= 'A' && typed <= 'Z' ? typed - 'A' + 'a' : typed) == lower;
                    });
}

/// kRoleCount if `key` is no role.
Role role_of(const Token& key, bool is_dot) {
  for (int role = 0; role < kRoleCount; ++role) {
    if (spells(key, kRoleNames[role])) return static_cast<Role>(role);
  }
  for (const auto& [alias, role] : kRoleAliases) {
    if (!is_dot && spells(key, alias)) return role;
  }
  return spells(key, "unobserved") ? kLatent : kRoleCount;
}

/// How Graphviz, R and igraph write that a value is not stated.
bool is_unstated(std::string_view text) { return text.empty() || text == "NA" || text == "NaN"; }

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

/// The text that Graphviz draws for a label of the node `name`.
std::string unescape_dot_label(std::string_view label, std::string_view name) {
  const std::pair<std::string_view, std::string_view> escapes[] = {
      {"\\\\", "\\"}, {"\\n", "\n"}, {"\\l", "\n"}, {"\\r", "\n"},       {"\\N", name},
      {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&#92;&#92;", "\\"}};
  std::string text;
  while (!label.empty()) {
    const auto* escape = std::find_if(std::begin(escapes), std::end(escapes), [&](auto& entry) {
      return label.substr(0, entry.first.size()) == entry.first;
    });
    const bool is_plain = escape == std::end(escapes);
    text += is_plain ? label.substr(0, 1) : escape->second;
    label.remove_prefix(is_plain ? 1 : escape->first.size());
  }
  return text;
}

}  // namespace

bool is_keyword(const Token& token, std::string_view keyword) {
  return token.symbol == Symbol::kName && !token.quoted && spells(token, keyword);
}

bool is_node_key(const Token& key) {
  return role_of(key, false) != kRoleCount || spells(key, "pos") || spells(key, "label");
}

void AttributeReader::apply_to_graph(const Attribute& attribute) {
  if (spells(attribute.key, lexer_.is_dot() ? "frame" : "bb")) {
    const std::array<double, 4> box = numbers_of<4>(attribute);
    diagram_.box.assign(box.begin(), std::isnan(box[0]) ? box.begin() : box.end());
  } else {
    skip(attribute, "needs_value");
  }
}

void AttributeReader::apply_to_node(const Attribute& attribute, int node) {
  std::vector<NodeNotes>& noted = diagram_.node_notes;
  if (noted.size() <= static_cast<std::size_t>(node)) noted.resize(node + 1);
  NodeNotes& notes = noted[node];
  const Token& key = attribute.key;
  const bool is_dot = lexer_.is_dot();
  if (spells(key, "pos")) {
    notes.position = point_of(attribute);
  } else if (const Role role = role_of(key, is_dot); role != kRoleCount) {
    notes.roles[role] = flag_of(attribute);
  } else if (spells(key, "label")) {
    notes.label = is_dot ? drawn_text(attribute, node) : value_of(attribute).text;
  } else if (is_dot && spells(key, "observed")) {
    notes.roles[kLatent] = !is_unstated(value_of(attribute).text) && !flag_of(attribute);
  } else if (is_dot && spells(key, "name")) {
    notes.name = drawn_text(attribute, node);
  } else if (is_dot && (key.text == "x" || key.text == "y")) {
    (key.text == "x" ? notes.position.x : notes.position.y) = to_number(value_of(attribute).text);
  } else {
    skip(attribute, "node_attribute");
  }
}

void AttributeReader::apply_to_edge(const Attribute& attribute, std::size_t edge) {
  if (diagram_.edge_notes.size() <= edge) diagram_.edge_notes.resize(edge + 1);
  EdgeNotes& notes = diagram_.edge_notes[edge];
  const Token& key = attribute.key;
  const bool is_dot = lexer_.is_dot();
  if (spells(key, "beta")) {
    notes.beta = numbers_of<1>(attribute)[0];
  } else if (spells(key, is_dot ? "bend" : "pos")) {
    notes.bend = point_of(attribute);
  } else if (is_dot && (key.text == "bend_x" || key.text == "bend_y")) {
    (key.text == "bend_x" ? notes.bend.x : notes.bend.y) = numbers_of<1>(attribute)[0];
  } else if (read_arrows(attribute, notes)) {
    return;
  } else if (is_dot && key.text == "style" && value_of(attribute).text == "invis") {
    ignore("style=invis");
  } else {
    skip(attribute, "edge_attribute");
  }
}

/// Returns whether `attribute` is about the ends of an edge. igraph writes the `type`.
bool AttributeReader::read_arrows(const Attribute& attribute, EdgeNotes& notes) const {
  if (!attribute.value) return false;
  const std::string_view key = attribute.key.text;
  const Token& value = *attribute.value;
  if (spells(attribute.key, "dir")) {
    const bool is_both = spells(value, "both");
    notes.points_forward = is_both || spells(value, "forward") || value.text.empty();
    notes.points_back = is_both || spells(value, "back");
  } else if (key == "type" && (value.text == "<->" || value.text == "<-" || value.text == "--")) {
    notes.points_forward = value.text.back() == '>';
    notes.points_back = value.text.front() == '<';
  } else if (key == "arrowhead" || key == "arrowtail") {
    // The circle of a partial ancestral graph.
    if (value.text == "odot") lexer_.fail("edge_kind", value);
    (key == "arrowhead" ? notes.has_head_shape : notes.has_tail_shape) = value.text != "none";
  } else {
    return false;
  }
  return true;
}

void AttributeReader::direct_edges() {
  for (std::size_t i = 0; i < diagram_.edge_notes.size(); ++i) {
    const EdgeNotes& notes = diagram_.edge_notes[i];
    Edge& edge = diagram_.edges[i];
    const bool has_head = notes.points_forward && notes.has_head_shape;
    const bool has_tail = notes.points_back && notes.has_tail_shape;
    if (!has_head && !has_tail) edge.at_from = edge.at_to = Mark::kTail;
    if (!has_head && has_tail) std::swap(edge.from, edge.to);
    if (has_head && has_tail) edge.at_from = Mark::kHead;
  }
}

const Token& AttributeReader::value_of(const Attribute& attribute) const {
  if (!attribute.value) lexer_.fail("needs_value", attribute.key);
  return *attribute.value;
}

bool AttributeReader::flag_of(const Attribute& attribute) const {
  if (!attribute.value) return true;
  const Token& value = *attribute.value;
  if (spells(value, "true") || spells(value, "yes") || value.text == "1") return true;
  if (spells(value, "false") || spells(value, "no") || value.text == "0") return false;
  if (!is_unstated(value.text)) lexer_.fail("needs_flag", value);
  return false;
}

template <std::size_t Count>
std::array<double, Count> AttributeReader::numbers_of(const Attribute& attribute) const {
  const Token& value = value_of(attribute);
  std::array<double, Count> numbers{};
  std::string_view rest = value.text;
  for (std::size_t i = 0; i < Count; ++i) {
    const std::size_t length = i + 1 < Count ? std::min(rest.find(','), rest.size()) : rest.size();
    numbers[i] = to_number(rest.substr(0, length));
    if (!std::isfinite(numbers[i])) {
      if (i > 0 || !is_unstated(rest.substr(0, length))) {
        lexer_.fail(Count == 1 ? "needs_number" : Count == 2 ? "needs_point" : "needs_box", value);
      }
      numbers.fill(kNotStated);
      break;
    }
    rest.remove_prefix(std::min(length + 1, rest.size()));
  }
  return numbers;
}

Point AttributeReader::point_of(const Attribute& attribute) const {
  const std::array<double, 2> numbers = numbers_of<2>(attribute);
  return {numbers[0], lexer_.is_dot() ? 0 - numbers[1] : numbers[1]};
}

/// Empty where it says no more than the node's name does.
std::string_view AttributeReader::drawn_text(const Attribute& attribute, int node) {
  const Token& value = value_of(attribute);
  const bool is_missing = !value.quoted && value.text == "NA" && spells(attribute.key, "label");
  if (value.is_html || is_missing) return {};
  std::string text = unescape_dot_label(value.text, diagram_.nodes[node]);
  if (text == diagram_.nodes[node]) return {};
  return diagram_.store.emplace_back(std::move(text));
}

// dagitty lets a text carry any key with a value. A key alone can only be a misspelled role.
void AttributeReader::skip(const Attribute& attribute, const char* failure) {
  if (!attribute.value) lexer_.fail(failure, attribute.key);
  if (!lexer_.is_dot()) ignore(attribute.key.text);
}

void AttributeReader::ignore(std::string_view key) {
  std::vector<std::string_view>& ignored = diagram_.ignored;
  if (ignored.size() < kMostIgnored &&
      std::find(ignored.begin(), ignored.end(), key) == ignored.end()) {
    ignored.push_back(key);
  }
}

}  // namespace condep
