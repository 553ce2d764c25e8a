#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "core/graph/text/diagram.h"
#include "core/graph/text/lexer.h"

namespace condep {

/// `key` or `key=value`.
struct Attribute {
  Token key;
  std::optional<Token> value;
};

/// Whether `token` is the bare word `keyword`, in any letter case.
bool is_keyword(const Token& token, std::string_view keyword);

/// Whether a node can have this attribute in dagitty's language.
bool is_node_key(const Token& key);

/// Gives attributes their meaning. Reports a bad one through `lexer`. DOT has attributes for
/// drawing that are no mistake, counts y upwards, and writes <-> as an arc with two arrows.
class AttributeReader {
 public:
  AttributeReader(const Lexer& lexer, Diagram& diagram) : lexer_(lexer), diagram_(diagram) {}

  void apply_to_graph(const Attribute& attribute);
  void apply_to_node(const Attribute& attribute, int node);
  void apply_to_edge(const Attribute& attribute, std::size_t edge);
  /// Notes a key that has no effect, for a warning.
  void ignore(std::string_view key);
  /// Turns each edge as its attributes say, once they are all known.
  void direct_edges();

 private:
  const Token& value_of(const Attribute& attribute) const;
  bool flag_of(const Attribute& attribute) const;
  template <std::size_t Count>
  std::array<double, Count> numbers_of(const Attribute& attribute) const;
  Point point_of(const Attribute& attribute) const;
  std::string_view drawn_text(const Attribute& attribute, int node);
  bool read_arrows(const Attribute& attribute, EdgeNotes& notes) const;
  void skip(const Attribute& attribute, const char* failure);

  const Lexer& lexer_;
  Diagram& diagram_;
};

}  // namespace condep
