#include "core/graph/text/lexer.h"

#include <algorithm>
#include <array>

#include "core/support/failure.h"

namespace condep {
namespace {

struct Spelling {
  std::string_view text;
  Symbol symbol;
};

constexpr Spelling kSpellings[] = {{"->", Symbol::kForward},
                                   {"[", Symbol::kOpenBracket},
                                   {"]", Symbol::kCloseBracket},
                                   {"=", Symbol::kEquals},
                                   {"<->", Symbol::kBidirected},
                                   {"<-", Symbol::kBackward},
                                   {"{", Symbol::kOpenBrace},
                                   {"}", Symbol::kCloseBrace},
                                   {",", Symbol::kComma},
                                   {";", Symbol::kSemicolon},
                                   {"--", Symbol::kUndirected},
                                   {"\xE2\x86\x92", Symbol::kForward},      // U+2192
                                   {"\xE2\x86\x90", Symbol::kBackward},     // U+2190
                                   {"\xE2\x86\x94", Symbol::kBidirected}};  // U+2194

// The curly quotes U+201C and U+201D, which word processors put in.
constexpr std::string_view kOpeningQuote = "\xE2\x80\x9C";
constexpr std::string_view kClosingQuote = "\xE2\x80\x9D";

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }
bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

struct Character {
  char32_t code;
  std::size_t bytes;
};

Character wide_character_at(std::string_view text, std::size_t offset) {
  const auto lead = static_cast<unsigned char>(text[offset]);
  std::size_t bytes = 1;
  while (bytes < 4 && offset + bytes < text.size() && is_continuation(text[offset + bytes]))
    ++bytes;
  char32_t code = lead & (0x7FU >> bytes);
  for (std::size_t i = 1; i < bytes; ++i) code = code << 6 | (text[offset + i] & 0x3F);
  return {code, bytes};
}

inline Character character_at(std::string_view text, std::size_t offset) {
  const auto lead = static_cast<unsigned char>(text[offset]);
  return lead < 0x80 ? Character{lead, 1} : wide_character_at(text, offset);
}

constexpr bool within(char32_t code, char32_t first, char32_t last) {
  return code >= first && code <= last;
}

/// Includes the no-break, zero-width and ideographic spaces and the byte-order mark.
inline bool is_space(char32_t code) {
  if (code < 0x80) return code == ' ' || within(code, '\t', '\r');
  return code == 0xA0 || within(code, 0x2000, 0x200B) || code == 0x2028 || code == 0x2029 ||
         code == 0x202F || code == 0x3000 || code == 0xFEFF;
}

/// Dashes, quotes, arrows and full-width signs, which would otherwise join two names into one.
bool looks_like_syntax(char32_t code) {
  constexpr std::u32string_view kSigns = U"\u2212\u3001\uFF0C\uFF0D\uFF3B\uFF3D\uFF5B\uFF5D";
  return within(code, 0x2010, 0x201F) || within(code, 0x2190, 0x21FF) ||
         within(code, 0x2794, 0x27FF) || within(code, 0xFF1B, 0xFF1E) ||
         kSigns.find(code) != std::u32string_view::npos;
}

constexpr std::array<bool, 256> kIsAsciiInName = [] {
  std::array<bool, 256> table{};
  for (char32_t code = 0; code < 0x80; ++code) {
    table[code] = within(code, 'a', 'z') || within(code, 'A', 'Z') || within(code, '0', '9') ||
                  code == '_' || code == '.';
  }
  return table;
}();

bool is_ascii_in_name(char byte) { return kIsAsciiInName[static_cast<unsigned char>(byte)]; }

__attribute__((noinline)) std::size_t wide_name_bytes(std::string_view text, std::size_t offset,
                                                      bool is_dot) {
  const Character character = character_at(text, offset);
  if (is_dot) return character.bytes;
  return is_space(character.code) || looks_like_syntax(character.code) ? 0 : character.bytes;
}

/// Removes each line end that follows an odd number of backslashes, and the last of those.
std::string without_continuations(std::string_view text) {
  std::string joined;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      joined += text[i];
    } else if (is_line_end(text[++i])) {
      i += text.compare(i, 2, "\r\n") == 0;
    } else {
      joined += text.substr(i - 1, 2);
    }
  }
  return joined;
}

}  // namespace

void fail_syntax(const char* kind, std::size_t offset, std::size_t length) {
  throw Failure(kind, {static_cast<int>(offset), static_cast<int>(offset + length)});
}

void Lexer::fail(const char* kind, const Token& token) const {
  if (suspect_quote_ < token.offset) fail_syntax("quote_spans_lines", suspect_quote_);
  fail_syntax(kind, token.offset, token.text.size() + (token.quoted ? 2 : 0));
}

void Lexer::switch_to_dot() {
  is_dot_ = true;
  // Stored files may hold a name whose line ends in a backslash, which its label spells thus.
  continues_lines_ = text_.find("&#92;&#92;\n") == std::string_view::npos;
}

inline std::size_t Lexer::name_bytes_at(std::size_t offset) const {
  if (offset >= text_.size()) return 0;
  const auto byte = static_cast<unsigned char>(text_[offset]);
  return byte < 0x80 ? kIsAsciiInName[byte] : wide_name_bytes(text_, offset, is_dot_);
}

// Nearly every token is a plain name or a symbol after plain space, so those come first.
__attribute__((flatten)) void Lexer::read(Token& token) {
  std::size_t start = offset_;
  bool starts_line = false;
  for (; start < text_.size() && (text_[start] == ' ' || text_[start] == '\n'); ++start) {
    starts_line |= text_[start] == '\n';
  }
  offset_ = token.offset = start;
  token.starts_line = starts_line;
  token.quoted = token.is_html = false;
  if (start < text_.size() && is_ascii_in_name(text_[start])) {
    read_bare(token);
  } else if (!read_symbol(token)) {
    read_other(token);
  }
  after_equals_ = token.symbol == Symbol::kEquals;
}

__attribute__((noinline)) void Lexer::read_other(Token& token) {
  token.starts_line |= skip_space();
  token.offset = offset_;
  const bool is_signed =
      looking_at("-") ? after_equals_ || is_dot_ : after_equals_ && looking_at("+");
  if (offset_ == text_.size()) {
    token.symbol = Symbol::kEnd;
    token.text = {};
  } else if (name_bytes_at(offset_ + is_signed) > 0) {
    read_bare(token);
  } else if (looking_at("\"")) {
    read_quoted(token, "\"", "\"");
    if (is_dot_) join_quoted(token);
  } else if (looking_at(kOpeningQuote)) {
    read_quoted(token, kOpeningQuote, kClosingQuote);
  } else if (is_dot_ && looking_at("<") && !looking_at("<-")) {
    read_html(token);
  } else if (is_dot_ && looking_at(":")) {
    token.symbol = Symbol::kColon;
    token.text = text_.substr(offset_++, 1);
  } else if (!read_symbol(token)) {
    token.text = text_.substr(offset_, character_at(text_, offset_).bytes);
    fail(looking_at("@-") ? "edge_kind" : "character", token);
  }
}

bool Lexer::skip_space() {
  bool passed_line_end = false;
  while (offset_ < text_.size()) {
    const Character character = character_at(text_, offset_);
    if (is_space(character.code) && name_bytes_at(offset_) == 0) {
      passed_line_end = passed_line_end || is_line_end(text_[offset_]);
      offset_ += character.bytes;
    } else if (character.code == '#' || (character.code == '/' && looking_at("//"))) {
      offset_ = std::min(text_.find_first_of("\r\n", offset_), text_.size());
    } else if (character.code == '/' && looking_at("/*")) {
      const std::size_t end = text_.find("*/", offset_ + 2);
      if (end == std::string_view::npos) fail("open_comment", Token{{}, offset_});
      offset_ = end + 2;
    } else {
      break;
    }
  }
  return passed_line_end;
}

inline bool Lexer::read_symbol(Token& token) {
  if (offset_ == text_.size()) return false;
  for (const Spelling& spelling : kSpellings) {
    if (spelling.text[0] != text_[offset_] || !looking_at(spelling.text)) continue;
    token.symbol = spelling.symbol;
    token.text = spelling.text;
    offset_ += spelling.text.size();
    return true;
  }
  return false;
}

void Lexer::read_quoted(Token& token, std::string_view opening, std::string_view closing) {
  token.symbol = Symbol::kName;
  token.quoted = true;
  offset_ += opening.size();
  std::string* unescaped = nullptr;
  for (bool escaped = true; escaped;) {
    const std::size_t end = text_.find(closing, offset_);
    if (end == std::string_view::npos) fail("open_quote", Token{{}, token.offset});
    token.text = text_.substr(offset_, end - offset_);
    offset_ = end + closing.size();
    const std::size_t backslashes = token.text.size() - (token.text.find_last_not_of('\\') + 1);
    escaped = backslashes % 2 == 1;
    token.text.remove_suffix((backslashes + 1) / 2);
    if (escaped && unescaped == nullptr) unescaped = &store_->emplace_back();
    if (unescaped != nullptr)
      token.text = unescaped->append(token.text).append(escaped ? closing : "");
  }
  if (std::none_of(token.text.begin(), token.text.end(), is_line_end)) return;
  if (continues_lines_) token.text = store_->emplace_back(without_continuations(token.text));
  if (std::any_of(token.text.begin(), token.text.end(), is_line_end)) {
    suspect_quote_ = std::min(suspect_quote_, token.offset);
  }
}

void Lexer::join_quoted(Token& token) {
  std::string* joined = nullptr;
  for (Lexer ahead = *this; ahead.skip_space(), ahead.looking_at("+"); *this = ahead) {
    ++ahead.offset_;
    ahead.skip_space();
    if (!ahead.looking_at("\"")) return;
    Token part{{}, ahead.offset_};
    ahead.read_quoted(part, "\"", "\"");
    if (joined == nullptr) joined = &store_->emplace_back(token.text);
    token.text = joined->append(part.text);
  }
}

void Lexer::read_html(Token& token) {
  std::size_t depth = 0;
  do {
    offset_ = text_.find_first_of("<>", offset_);
    if (offset_ == std::string_view::npos) fail("open_quote", Token{{}, token.offset});
    depth = text_[offset_++] == '<' ? depth + 1 : depth - 1;
  } while (depth > 0);
  token.symbol = Symbol::kName;
  token.quoted = token.is_html = true;
  token.text = text_.substr(token.offset + 1, offset_ - token.offset - 2);
}

// A sign belongs to the token only if more of it follows, as in blood-pressure or 1e+3.
inline void Lexer::read_bare(Token& token) {
  std::size_t end = offset_;
  while (end < text_.size() && is_ascii_in_name(text_[end])) ++end;
  while (end < text_.size() && text_[end] != ' ' && text_[end] != '\n') {
    const bool is_sign = text_[end] == '-' || (after_equals_ && text_[end] == '+');
    const std::size_t bytes = name_bytes_at(end + is_sign);
    if (bytes == 0) break;
    end += is_sign + bytes;
  }
  offset_ = end;
  token.symbol = Symbol::kName;
  token.text = {text_.data() + token.offset, end - token.offset};
}

}  // namespace condep
