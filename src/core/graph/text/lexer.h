#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace condep {

/// What is wrong with a text, and where. Lines and columns count from 1, in characters.
struct SyntaxError : std::runtime_error {
  SyntaxError(const std::string& problem, std::string_view text, std::size_t offset);
  int line = 1;
  int column = 1;
};

enum class Symbol {
  kName,
  kForward,
  kBackward,
  kBidirected,
  kOpenBrace,
  kCloseBrace,
  kOpenBracket,
  kCloseBracket,
  kEquals,
  kComma,
  kSemicolon,
  kEnd
};

struct Token {
  Symbol symbol = Symbol::kEnd;
  /// A name without its quotes and escapes, or the symbol as it was typed.
  std::string text;
  bool quoted = false;
  bool starts_line = false;
  std::size_t offset = 0;
};

/// Splits UTF-8 text in dagitty's language into tokens, leaving out white space and comments.
///
/// Between quotes, backslashes are literal unless they come just before a quote. There each pair
/// stands for one backslash, and an odd one makes the quote part of the name.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  Token next();

  /// Throws a SyntaxError at `offset`, or at an earlier quote that seems to be left open.
  [[noreturn]] void fail(const std::string& problem, std::size_t offset) const;

 private:
  bool looking_at(std::string_view prefix) const {
    return text_.compare(offset_, prefix.size(), prefix) == 0;
  }
  /// Returns whether it passed the end of a line.
  bool skip_space();
  bool read_symbol(Token& token);
  void read_quoted(Token& token, std::string_view opening, std::string_view closing);
  void read_bare(Token& token);
  bool is_name_at(std::size_t offset) const;
  [[noreturn]] void fail_unexpected() const;

  std::string_view text_;
  std::size_t offset_ = 0;
  bool after_equals_ = false;
  /// Where the first quoted name with a line break in it starts.
  std::size_t suspect_quote_ = std::string_view::npos;
};

}  // namespace condep
