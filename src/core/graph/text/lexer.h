#pragma once

#include <cstddef>
#include <list>
#include <string>
#include <string_view>

namespace condep {

/// Throws the Failure `kind`, whose indices are the first byte of the text at fault and the byte
/// after its last.
[[noreturn]] void fail_syntax(const char* kind, std::size_t offset, std::size_t length = 0);

enum class Symbol : char {
  kName,
  kForward,
  kBackward,
  kBidirected,
  kUndirected,
  kOpenBrace,
  kCloseBrace,
  kOpenBracket,
  kCloseBracket,
  kEquals,
  kComma,
  kSemicolon,
  kColon,
  kEnd
};

struct Token {
  /// A name without its quotes and escapes, or the symbol as it was typed.
  std::string_view text;
  std::size_t offset = 0;
  Symbol symbol = Symbol::kEnd;
  bool quoted = false;
  /// Whether its quotes were the < > of DOT.
  bool is_html = false;
  bool starts_line = false;
};

/// Holds the names that had escapes, which unlike other tokens are no part of the text.
using NameStore = std::list<std::string>;

/// Splits UTF-8 text in dagitty's language or DOT into tokens, leaving out white space and
/// comments.
///
/// Between quotes, backslashes are literal unless they come just before a quote. There each pair
/// stands for one backslash, and an odd one makes the quote part of the name.
class Lexer {
 public:
  Lexer(std::string_view text, NameStore& store) : text_(text), store_(&store) {}

  /// Reads DOT from here on: also ports, negative numerals, <html>, "a" + "b" and continued lines.
  /// As in Graphviz, any character beyond ASCII can then be part of a bare name.
  void switch_to_dot();
  bool is_dot() const { return is_dot_; }

  /// Overwrites `token` with the next one.
  void read(Token& token);
  Token next() {
    Token token;
    read(token);
    return token;
  }

  /// Whether the next token is `=`, on the same line.
  bool equals_sign_follows() const {
    std::size_t offset = offset_;
    while (offset < text_.size() && (text_[offset] == ' ' || text_[offset] == '\t')) ++offset;
    return offset < text_.size() && text_[offset] == '=';
  }

  /// Fails at `token`, or at an earlier quote that seems to be left open.
  [[noreturn]] void fail(const char* kind, const Token& token) const;

 private:
  bool looking_at(std::string_view prefix) const {
    if (text_.size() - offset_ < prefix.size()) return false;
    for (std::size_t i = 0; i < prefix.size(); ++i) {
      if (text_[offset_ + i] != prefix[i]) return false;
    }
    return true;
  }
  /// Returns whether it passed the end of a line.
  bool skip_space();
  void read_other(Token& token);
  bool read_symbol(Token& token);
  void read_quoted(Token& token, std::string_view opening, std::string_view closing);
  void join_quoted(Token& token);
  void read_html(Token& token);
  void read_bare(Token& token);
  /// The bytes of the character at `offset` if it can be in a bare name, else 0.
  std::size_t name_bytes_at(std::size_t offset) const;

  std::string_view text_;
  NameStore* store_;
  std::size_t offset_ = 0;
  bool is_dot_ = false;
  bool continues_lines_ = false;
  bool after_equals_ = false;
  /// Where the first quoted name with a line break in it starts.
  std::size_t suspect_quote_ = std::string_view::npos;
};

}  // namespace condep
