#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "core/graph/text/diagram.h"
#include "core/graph/text/lexer.h"

namespace condep {

/// DOT is dagitty's parent. It has attributes for drawing that are no mistake, counts y upwards,
/// and writes a bidirected edge as an arc with dir=both.
enum class Dialect { kDagitty, kDot };

/// `key` or `key=value`.
struct Attribute {
  Token key;
  std::optional<Token> value;
};

/// Whether `token` is the bare word `keyword`, in any letter case.
bool is_keyword(const Token& token, std::string_view keyword);

/// Gives attributes their meaning. Reports a bad one through `lexer`.
class AttributeReader {
 public:
  AttributeReader(const Lexer& lexer, Dialect dialect, Diagram& diagram)
      : lexer_(lexer), dialect_(dialect), diagram_(diagram) {}

  void apply_to_graph(const Attribute& attribute);
  void apply_to_node(const Attribute& attribute, int node);
  void apply_to_edge(const Attribute& attribute, Edge& edge, EdgeNotes& notes);

 private:
  const Token& value_of(const Attribute& attribute) const;
  bool flag_of(const Attribute& attribute) const;
  template <std::size_t Count>
  std::array<double, Count> numbers_of(const Attribute& attribute, const char* example) const;
  Point point_of(const Attribute& attribute) const;
  void direct(const Attribute& attribute, Edge& edge) const;
  void ignore(const Attribute& attribute, const char* known);

  const Lexer& lexer_;
  Dialect dialect_;
  Diagram& diagram_;
};

}  // namespace condep
