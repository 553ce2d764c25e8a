#include "core/graph/text/parser.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/graph/text/attributes.h"
#include "core/graph/text/lexer.h"
#include "core/support/failure.h"

namespace condep {
namespace {

// Asking the clock for every name and edge would cost as much as reading them.
constexpr std::size_t kItemsBetweenChecks = 4096;

bool is_edge(Symbol symbol) {
  return symbol == Symbol::kForward || symbol == Symbol::kBackward || symbol == Symbol::kBidirected;
}

/// The same for every way of writing one edge.
std::uint64_t key_of(Edge edge) {
  if (edge.bidirected && edge.from > edge.to) std::swap(edge.from, edge.to);
  return std::uint64_t{edge.bidirected} << 63 | static_cast<std::uint64_t>(edge.from) << 32 |
         static_cast<std::uint64_t>(edge.to);
}

/// A recursive-descent parser of
///
///     text       = [["strict"] ("dag" | "digraph") [name] "{"] statements ["}"]
///     statements = {statement | ";"}
///     statement  = name "=" name | term {edge term} {"[" {name ["=" name] ["," | ";"]} "]"}
///     term       = name | "{" statements "}"
class Parser {
 public:
  Parser(std::string_view text, const TextLimits& limits, Control& control)
      : lexer_(text), limits_(limits), control_(control), token_(lexer_.next()) {}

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
  Token advance() {
    count_item();
    return std::exchange(token_, lexer_.next());
  }

  bool accept(Symbol symbol) {
    if (token_.symbol != symbol) return false;
    advance();
    return true;
  }

  void count_item() {
    if (++items_ % kItemsBetweenChecks == 0) control_.check();
  }

  [[noreturn]] void fail_expecting(const std::string& expected) const {
    std::string found = token_.symbol == Symbol::kName ? "a name" : "`" + token_.text + "`";
    if (token_.symbol == Symbol::kEnd) found = "the end of the text";
    lexer_.fail("expected " + expected + " but found " + found, token_.offset);
  }

  Token expect_name(const char* expected) {
    if (token_.symbol != Symbol::kName) fail_expecting(expected);
    return advance();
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
      lexer_.fail("this is a `" + type.text + "`, and only a `dag` can be read", type.offset);
    }
    if (is_dot) dialect_ = Dialect::kDot;
    lexer_ = ahead;
    token_ = brace;
    open_braces_.push_back(advance().offset);
    return true;
  }

  void close_brace() {
    if (token_.symbol == Symbol::kEnd) lexer_.fail("this `{` is never closed", open_braces_.back());
    open_braces_.pop_back();
    advance();
  }

  /// Returns the nodes that a group mentions.
  NodeSet read_statements(int depth) {
    NodeSet members;
    bool follows_edge = false;
    while (token_.symbol != Symbol::kEnd && token_.symbol != Symbol::kCloseBrace) {
      if (accept(Symbol::kSemicolon)) {
        follows_edge = false;
      } else if (token_.symbol != Symbol::kComma) {
        follows_edge = read_statement(depth, follows_edge && !token_.starts_line, members);
      } else if (depth > 0 && !follows_edge) {
        advance();
      } else {
        // "a -> b, c" could be one statement or two.
        lexer_.fail("unexpected `,`; part statements with `;`, and group nodes as in a -> {b c}",
                    token_.offset);
      }
    }
    std::sort(members.begin(), members.end());
    members.erase(std::unique(members.begin(), members.end()), members.end());
    return members;
  }

  /// Returns whether the statement has edges. `follows_edge` is about the same line.
  bool read_statement(int depth, bool follows_edge, NodeSet& members) {
    NodeSet term;
    bool is_word = false;
    if (token_.symbol == Symbol::kName) {
      Token name = advance();
      if (read_setting(name)) return false;
      is_word = !name.quoted;
      term = {node_of(std::move(name))};
    } else {
      term = read_term(depth);
    }
    if (depth > 0) members.insert(members.end(), term.begin(), term.end());

    if (is_edge(token_.symbol)) {
      read_edges(depth, std::move(term), members);
      return true;
    }
    const std::vector<Attribute> attributes = read_attributes();
    for (const int node : term) {
      for (const Attribute& attribute : attributes) {
        count_item();
        reader().apply_to_node(attribute, diagram_.nodes[node]);
      }
    }
    if (is_word && attributes.empty() && (follows_edge || starts_edge_on_line())) {
      diagram_.strays.push_back(term[0]);
    }
    return false;
  }

  bool starts_edge_on_line() const {
    if (token_.starts_line) return false;
    return token_.symbol == Symbol::kOpenBrace ||
           (token_.symbol == Symbol::kName && is_edge(Lexer(lexer_).next().symbol));
  }

  /// Reads the rest of a statement that starts with `name`, if that is not a node.
  bool read_setting(const Token& name) {
    if (accept(Symbol::kEquals)) {
      reader().apply_to_graph({name, expect_name("a value")});
      return true;
    }
    if (dialect_ != Dialect::kDot) return false;
    if (is_keyword(name, "subgraph")) {
      accept(Symbol::kName);
      return true;
    }
    if (!is_keyword(name, "graph") && !is_keyword(name, "node") && !is_keyword(name, "edge")) {
      return false;
    }
    for (const Attribute& attribute : read_attributes()) reader().apply_to_graph(attribute);
    return true;
  }

  NodeSet read_term(int depth) {
    if (token_.symbol != Symbol::kOpenBrace) return {node_of(expect_name("a name or `{`"))};
    if (depth == limits_.depth) throw Failure("too_deep");
    open_braces_.push_back(advance().offset);
    NodeSet members = read_statements(depth + 1);
    close_brace();
    return members;
  }

  void read_edges(int depth, NodeSet left, NodeSet& members) {
    const std::size_t offset = token_.offset;
    std::vector<Edge> edges;
    while (is_edge(token_.symbol)) {
      const Symbol arrow = advance().symbol;
      NodeSet right = read_term(depth);
      edge_count_ += left.size() * right.size();
      if (edge_count_ > limits_.edges) throw Failure("too_many_edges");
      for (const int a : left) {
        for (const int b : right) {
          edges.push_back(arrow == Symbol::kBackward ? Edge{b, a}
                                                     : Edge{a, b, arrow == Symbol::kBidirected});
        }
      }
      if (depth > 0) members.insert(members.end(), right.begin(), right.end());
      left = std::move(right);
    }

    const std::vector<Attribute> attributes = read_attributes();
    for (const Edge& ends : edges) {
      DiagramEdge edge{ends, kNotStated, {}};
      for (const Attribute& attribute : attributes) {
        count_item();
        reader().apply_to_edge(attribute, edge);
      }
      add_edge(edge, offset);
    }
  }

  std::vector<Attribute> read_attributes() {
    std::vector<Attribute> attributes;
    while (accept(Symbol::kOpenBracket)) {
      while (!accept(Symbol::kCloseBracket)) {
        attributes.push_back({expect_name("an attribute or `]`"), std::nullopt});
        if (accept(Symbol::kEquals)) attributes.back().value = expect_name("a value");
        if (!accept(Symbol::kComma)) accept(Symbol::kSemicolon);
      }
    }
    return attributes;
  }

  int node_of(Token name) {
    const auto [entry, is_new] = nodes_.try_emplace(name.text, diagram_.nodes.size());
    if (is_new) {
      if (name.text.find_first_not_of(" \t\r\n") == std::string::npos) {
        lexer_.fail("a name cannot be empty", name.offset);
      }
      diagram_.nodes.emplace_back().name = std::move(name.text);
    }
    return entry->second;
  }

  void add_edge(const DiagramEdge& edge, std::size_t offset) {
    count_item();
    const auto [entry, is_new] = edges_.try_emplace(key_of(edge.ends), diagram_.edges.size());
    if (is_new) diagram_.edges.push_back(edge);
    DiagramEdge& stored = diagram_.edges[entry->second];
    if (!std::isnan(edge.bend.x)) stored.bend = edge.bend;
    if (std::isnan(edge.beta)) return;
    if (!std::isnan(stored.beta) && stored.beta != edge.beta) {
      lexer_.fail("this edge already has another `beta`", offset);
    }
    stored.beta = edge.beta;
  }

  void find_strays() {
    NodeFlags stray = flags_of(diagram_.strays, static_cast<int>(diagram_.nodes.size()));
    for (const DiagramEdge& edge : diagram_.edges) {
      stray[edge.ends.from] = stray[edge.ends.to] = false;
    }
    diagram_.strays = nodes_of(stray);
  }

  Lexer lexer_;
  TextLimits limits_;
  Control& control_;
  Token token_;
  Dialect dialect_ = Dialect::kDagitty;
  Diagram diagram_;
  std::unordered_map<std::string, int> nodes_;
  std::unordered_map<std::uint64_t, std::size_t> edges_;
  std::vector<std::size_t> open_braces_;
  std::size_t edge_count_ = 0;
  std::size_t items_ = 0;
};

}  // namespace

Diagram parse_diagram(std::string_view text, const TextLimits& limits, Control& control) {
  return Parser(text, limits, control).parse();
}

}  // namespace condep
