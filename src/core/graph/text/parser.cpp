#include "core/graph/text/parser.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/graph/text/attributes.h"
#include "core/graph/text/lexer.h"
#include "core/graph/text/model_string.h"
#include "core/support/failure.h"

namespace condep {
namespace {

bool is_edge(Symbol symbol) {
  return symbol == Symbol::kForward || symbol == Symbol::kBackward || symbol == Symbol::kBidirected;
}

/// A node or a group, as a range of the parser's stack of mentions.
struct Term {
  std::uint32_t first;
  std::uint32_t last;
  std::size_t size() const { return last - first; }
};

struct Link {
  Term left;
  Term right;
  Symbol arrow;
};

/// A recursive-descent parser of
///
///     text       = [["strict"] ("dag" | "digraph") [name] "{"] statements ["}"]
///     statements = {statement | ";"}
///     statement  = name "=" name | term {edge term} {"[" {name ["=" name] ["," | ";"]} "]"}
///     term       = name | "{" statements "}"
class Parser {
 public:
  Parser(std::string_view text, const TextLimits& limits, Control& control)
      : diagram_(text),
        lexer_(text, diagram_.store),
        limits_(limits),
        progress_(control, "Reading the graph", text.size()),
        token_(lexer_.next()) {}

  Diagram parse() {
    const bool braced = read_header();
    read_statements(0);
    if (braced) close_brace();
    while (token_.symbol == Symbol::kSemicolon) advance();
    if (token_.symbol != Symbol::kEnd) fail_expecting("the end of the text");
    find_strays();
    return std::move(diagram_);
  }

 private:
  void advance() {
    count_item();
    lexer_.read(token_);
  }

  bool accept(Symbol symbol) {
    if (token_.symbol != symbol) return false;
    advance();
    return true;
  }

  void count_item() {
    if (++items_ % kItemsBetweenChecks != 0) return;
    progress_.advance(token_.offset - std::exchange(reported_offset_, token_.offset));
  }

  [[noreturn]] void fail_expecting(const std::string& expected) const {
    std::string found = token_.symbol == Symbol::kName ? "a name" : token_.shown();
    if (token_.symbol == Symbol::kEnd) found = "the end of the text";
    lexer_.fail("expected " + expected + " but found " + found, token_.offset);
  }

  void read_name(Token& name, const char* expected) {
    if (token_.symbol != Symbol::kName) fail_expecting(expected);
    name = token_;
    advance();
  }

  AttributeReader reader() { return {lexer_, dialect_, diagram_}; }

  /// The words of a header are names unless a brace follows, so this looks ahead on a copy.
  bool read_header() {
    Lexer ahead = lexer_;
    const Token type = is_keyword(token_, "strict") ? ahead.next() : token_;
    const bool is_dot = is_keyword(type, "digraph");
    const bool is_other = is_keyword(type, "pdag") || is_keyword(type, "mag") ||
                          is_keyword(type, "pag") || is_keyword(type, "graph");
    if (!is_dot && !is_other && !is_keyword(type, "dag")) return false;
    Token brace = ahead.next();
    if (brace.symbol == Symbol::kName) brace = ahead.next();
    if (brace.symbol != Symbol::kOpenBrace) return false;
    if (is_other) {
      lexer_.fail("this is a " + type.shown() + ", and only a `dag` can be read", type.offset);
    }
    if (is_dot) dialect_ = Dialect::kDot;
    lexer_ = ahead;
    token_ = brace;
    open_brace();
    return true;
  }

  void open_brace() {
    open_braces_.push_back(token_.offset);
    advance();
  }

  void close_brace() {
    if (token_.symbol == Symbol::kEnd) lexer_.fail("this `{` is never closed", open_braces_.back());
    open_braces_.pop_back();
    advance();
  }

  void read_statements(int depth) {
    bool follows_edge = false;
    while (token_.symbol != Symbol::kEnd && token_.symbol != Symbol::kCloseBrace) {
      if (accept(Symbol::kSemicolon)) {
        follows_edge = false;
      } else if (token_.symbol != Symbol::kComma) {
        follows_edge = read_statement(depth, follows_edge && !token_.starts_line);
        if (depth == 0) mentions_.clear();
      } else if (depth > 0 && !follows_edge) {
        advance();
      } else {
        // "a -> b, c" could be one statement or two.
        lexer_.fail("unexpected `,`; part statements with `;`, and group nodes as in a -> {b c}",
                    token_.offset);
      }
    }
  }

  /// Returns whether the statement has edges. `follows_edge` is about the same line.
  bool read_statement(int depth, bool follows_edge) {
    if (token_.symbol == Symbol::kName && read_setting()) return false;
    const bool is_word = token_.symbol == Symbol::kName && !token_.quoted;
    const Term term = read_term(depth);
    if (is_edge(token_.symbol)) {
      read_edges(depth, term);
      return true;
    }

    if (token_.symbol == Symbol::kOpenBracket) {
      for (const Attribute& attribute : read_attributes()) {
        for (std::size_t i = term.first; i < term.last; ++i) {
          count_item();
          reader().apply_to_node(attribute, mentions_[i]);
        }
      }
    } else if (is_word && (follows_edge || starts_edge_on_line())) {
      diagram_.strays.push_back(mentions_.back());
    }
    return false;
  }

  bool starts_edge_on_line() const {
    if (token_.starts_line) return false;
    return token_.symbol == Symbol::kOpenBrace ||
           (token_.symbol == Symbol::kName && is_edge(Lexer(lexer_).next().symbol));
  }

  /// Reads a statement that starts with a name and is not about nodes, if this is one.
  bool read_setting() {
    if (lexer_.equals_sign_follows()) {
      Attribute setting;
      read_name(setting.key, "a name");
      advance();
      read_name(setting.value.emplace(), "a value");
      reader().apply_to_graph(setting);
      return true;
    }
    if (dialect_ != Dialect::kDot) return false;
    if (is_keyword(token_, "subgraph")) {
      advance();
      accept(Symbol::kName);
      return true;
    }
    if (!is_keyword(token_, "graph") && !is_keyword(token_, "node") &&
        !is_keyword(token_, "edge")) {
      return false;
    }
    advance();
    for (const Attribute& attribute : read_attributes()) reader().apply_to_graph(attribute);
    return true;
  }

  Term term_from(std::size_t first) const {
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(mentions_.size())};
  }

  Term read_term(int depth) {
    return token_.symbol == Symbol::kName ? read_node() : read_group(depth);
  }

  Term read_group(int depth) {
    if (token_.symbol != Symbol::kOpenBrace) fail_expecting("a name or `{`");
    if (depth == limits_.depth) throw Failure("too_deep");
    const std::size_t first = mentions_.size();
    open_brace();
    read_statements(depth + 1);
    close_brace();
    std::sort(mentions_.begin() + first, mentions_.end());
    mentions_.erase(std::unique(mentions_.begin() + first, mentions_.end()), mentions_.end());
    return term_from(first);
  }

  void read_edges(int depth, Term left) {
    const std::size_t offset = token_.offset;
    const std::size_t first_link = links_.size();
    while (is_edge(token_.symbol)) {
      const Symbol arrow = token_.symbol;
      advance();
      const Term right = read_term(depth);
      edge_count_ += left.size() * right.size();
      if (edge_count_ > limits_.edges) throw Failure("too_many_edges");
      Link& link = links_.emplace_back();
      link.left = left;
      link.right = right;
      link.arrow = arrow;
      left = right;
    }

    const std::size_t first_edge = diagram_.edges.size();
    for (std::size_t i = first_link; i < links_.size(); ++i) add_edges(links_[i]);
    links_.erase(links_.begin() + first_link, links_.end());
    if (token_.symbol == Symbol::kOpenBracket) note_edges(first_edge, offset);
  }

  void add_edges(const Link& link) {
    for (std::size_t i = link.left.first; i < link.left.last; ++i) {
      for (std::size_t j = link.right.first; j < link.right.last; ++j) {
        Edge& edge = diagram_.edges.emplace_back();
        edge.from = mentions_[link.arrow == Symbol::kBackward ? j : i];
        edge.to = mentions_[link.arrow == Symbol::kBackward ? i : j];
        edge.bidirected = link.arrow == Symbol::kBidirected;
      }
    }
  }

  /// Reads the attributes of the edges from `first` on, whose first arrow is at `offset`.
  void note_edges(std::size_t first, std::size_t offset) {
    const std::vector<Attribute>& attributes = read_attributes();
    for (std::size_t i = first; i < diagram_.edges.size(); ++i) {
      EdgeNotes notes;
      for (const Attribute& attribute : attributes) {
        count_item();
        reader().apply_to_edge(attribute, diagram_.edges[i], notes);
      }
      const std::size_t number = diagram_.noted_edges.insert(diagram_.edges[i]);
      if (number == diagram_.edge_notes.size()) diagram_.edge_notes.emplace_back();
      merge(notes, diagram_.edge_notes[number], offset);
    }
  }

  /// Valid until the next call.
  const std::vector<Attribute>& read_attributes() {
    attributes_.clear();
    while (accept(Symbol::kOpenBracket)) {
      while (!accept(Symbol::kCloseBracket)) {
        Attribute& attribute = attributes_.emplace_back();
        read_name(attribute.key, "an attribute or `]`");
        if (accept(Symbol::kEquals)) read_name(attribute.value.emplace(), "a value");
        if (!accept(Symbol::kComma)) accept(Symbol::kSemicolon);
      }
    }
    return attributes_;
  }

  __attribute__((flatten)) Term read_node() {
    if (token_.quoted && is_blank(token_.text)) {
      lexer_.fail("a name cannot be empty", token_.offset);
    }
    mentions_.push_back(diagram_.node(token_.text, limits_));
    advance();
    return term_from(mentions_.size() - 1);
  }

  void merge(const EdgeNotes& edge, EdgeNotes& stored, std::size_t offset) const {
    if (!std::isnan(edge.bend.x)) stored.bend = edge.bend;
    if (std::isnan(edge.beta)) return;
    if (!std::isnan(stored.beta) && stored.beta != edge.beta) {
      lexer_.fail("this edge already has another `beta`", offset);
    }
    stored.beta = edge.beta;
  }

  void find_strays() {
    if (diagram_.strays.empty()) return;
    NodeFlags stray = flags_of(diagram_.strays, diagram_.nodes.size());
    for (const Edge& edge : diagram_.edges) stray[edge.from] = stray[edge.to] = false;
    diagram_.strays = nodes_of(stray);
  }

  Diagram diagram_;
  Lexer lexer_;
  TextLimits limits_;
  Progress progress_;
  Token token_;
  Dialect dialect_ = Dialect::kDagitty;
  /// The nodes of the statements that are being read, outermost first.
  NodeSet mentions_;
  /// Their arrows, whose edges come after those inside their groups.
  std::vector<Link> links_;
  std::vector<Attribute> attributes_;
  std::vector<std::size_t> open_braces_;
  std::size_t edge_count_ = 0;
  std::size_t items_ = 0;
  std::size_t reported_offset_ = 0;
};

}  // namespace

Diagram parse_diagram(std::string_view text, const TextLimits& limits, Control& control) {
  NameStore store;
  if (Lexer(text, store).next().symbol == Symbol::kOpenBracket) {
    return parse_model_string(text, limits, control);
  }
  return Parser(text, limits, control).parse();
}

}  // namespace condep
