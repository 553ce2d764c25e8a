#include "core/graph/text/parser.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "core/graph/text/attributes.h"
#include "core/graph/text/lexer.h"
#include "core/graph/text/model_string.h"
#include "core/support/failure.h"

namespace condep {
namespace {

bool is_edge(Symbol symbol) {
  return symbol == Symbol::kForward || symbol == Symbol::kBackward ||
         symbol == Symbol::kBidirected || symbol == Symbol::kUndirected;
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

/// A graph or subgraph of DOT. One with a name can be opened again.
struct Scope {
  const Scope* parent = nullptr;
  /// What `node [...]` and `edge [...]` give to the nodes and edges that are made later.
  std::map<std::string_view, Attribute> node_defaults;
  std::map<std::string_view, Attribute> edge_defaults;
  NodeSet members;
  std::map<std::string_view, std::unique_ptr<Scope>> subgraphs;
};

/// A recursive-descent parser of
///
///     text       = [["strict"] ("dag" | "pdag" | "digraph") [name] "{"] statements ["}"]
///     statements = {statement | ";"}
///     statement  = name "=" name | term {edge term} {"[" {name ["=" name] ["," | ";"]} "]"}
///     term       = name | "{" statements "}"
///
/// In DOT, a term may also be a list "a, b:port", and a group may follow "subgraph" [name].
class Parser {
 public:
  Parser(std::string_view text, const TextLimits& limits, Control& control)
      : lexer_(text, diagram_.store),
        limits_(limits),
        progress_(control, "Reading the graph", text.size()),
        token_(lexer_.next()) {}

  Diagram parse() {
    const bool braced = read_header();
    read_statements(0);
    if (braced) close_brace();
    while (token_.symbol == Symbol::kSemicolon) advance();
    if (token_.symbol != Symbol::kEnd) fail("expected_end");
    reader().direct_edges();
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

  [[noreturn]] void fail(const char* kind) const { lexer_.fail(kind, token_); }

  void read_name(Token& name, const char* failure) {
    if (token_.symbol != Symbol::kName) fail(failure);
    name = token_;
    advance();
  }

  AttributeReader reader() { return {lexer_, diagram_}; }

  /// The words of a header are names unless a brace follows, so this looks ahead on a copy.
  bool read_header() {
    Lexer ahead = lexer_;
    const bool is_strict = is_keyword(token_, "strict");
    const Token type = is_strict ? ahead.next() : token_;
    const bool is_dot = is_keyword(type, "digraph");
    const bool is_dag = is_dot || is_keyword(type, "dag") || is_keyword(type, "pdag");
    const bool is_other =
        is_keyword(type, "mag") || is_keyword(type, "pag") || is_keyword(type, "graph");
    if (!is_dag && !is_other) return false;
    Token brace = ahead.next();
    if (brace.symbol == Symbol::kName) brace = ahead.next();
    if (brace.symbol != Symbol::kOpenBrace) return false;
    if (is_other) lexer_.fail("graph_kind", type);
    if (is_dot) ahead.switch_to_dot();
    is_strict_ = is_dot && is_strict;
    needs_arrows_ = !is_keyword(type, "pdag");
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
    if (token_.symbol == Symbol::kEnd) lexer_.fail("open_brace", Token{{}, open_braces_.back()});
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
        fail("comma");
      }
    }
  }

  /// Returns whether the statement has edges. `follows_edge` is about the same line.
  bool read_statement(int depth, bool follows_edge) {
    if (token_.symbol == Symbol::kName && read_setting()) return false;
    const bool is_word = token_.symbol == Symbol::kName && !token_.quoted;
    const bool is_group = starts_group();
    const Term term = read_term(depth);
    if (is_edge(token_.symbol)) {
      read_edges(depth, term);
      return true;
    }

    if (token_.symbol == Symbol::kOpenBracket) {
      for (const Attribute& attribute : read_attributes()) {
        // Graphviz gives no attributes to the nodes of a group.
        if (is_group && lexer_.is_dot()) {
          reader().ignore(attribute.key.text);
          continue;
        }
        for (std::size_t i = term.first; i < term.last; ++i) {
          count_item();
          reader().apply_to_node(attribute, mentions_[i]);
        }
      }
    } else if (is_word && !is_group && (follows_edge || statement_follows_on_line())) {
      diagram_.strays.push_back(mentions_.back());
    }
    return false;
  }

  /// Whether the line goes on with a group, or with a name that has an edge or attributes.
  bool statement_follows_on_line() const {
    if (token_.starts_line) return false;
    if (token_.symbol != Symbol::kName) return token_.symbol == Symbol::kOpenBrace;
    const Symbol next = Lexer(lexer_).next().symbol;
    return is_edge(next) || (next == Symbol::kOpenBracket && !lexer_.is_dot());
  }

  /// Reads a statement that starts with a name and is not about nodes, if this is one.
  bool read_setting() {
    if (lexer_.equals_sign_follows()) {
      Attribute setting;
      setting.key = token_;
      if (!lexer_.is_dot() && !is_keyword(token_, "bb")) fail("setting");
      advance();
      advance();
      read_name(setting.value.emplace(), "expected_value");
      reader().apply_to_graph(setting);
      return true;
    }
    if (is_keyword(token_, "graph") && (lexer_.is_dot() || describes_graph())) {
      advance();
      for (const Attribute& attribute : read_attributes()) reader().apply_to_graph(attribute);
      return true;
    }
    if (!lexer_.is_dot() || (!is_keyword(token_, "node") && !is_keyword(token_, "edge"))) {
      return false;
    }
    auto& defaults = is_keyword(token_, "node") ? scope_->node_defaults : scope_->edge_defaults;
    advance();
    for (const Attribute& attribute : read_attributes()) defaults[attribute.key.text] = attribute;
    return true;
  }

  /// Tells dagitty's `graph [bb=...]` from a node called graph.
  bool describes_graph() const {
    Lexer ahead = lexer_;
    return ahead.next().symbol == Symbol::kOpenBracket && !is_node_key(ahead.next());
  }

  /// Applies the `defaults` of `scope` and of those around it, outermost first.
  template <class Defaults, class Apply>
  void apply_defaults(const Scope* scope, Defaults defaults, const Apply& apply) {
    if (scope->parent != nullptr) apply_defaults(scope->parent, defaults, apply);
    for (const auto& entry : scope->*defaults) {
      count_item();
      apply(entry.second);
    }
  }

  Term term_from(std::size_t first) const {
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(mentions_.size())};
  }

  bool starts_group() const {
    return token_.symbol != Symbol::kName || (lexer_.is_dot() && is_keyword(token_, "subgraph"));
  }

  Term read_term(int depth) {
    if (starts_group()) return read_group(depth);
    if (lexer_.is_dot()) return read_node_list();
    read_node();
    return term_from(mentions_.size() - 1);
  }

  void read_node() {
    if (token_.text.empty()) fail("empty_name");
    mentions_.push_back(diagram_.node(token_.text, limits_));
    advance();
  }

  Term read_node_list() {
    const std::size_t first = mentions_.size();
    do {
      if (token_.symbol != Symbol::kName) fail("expected_node");
      const std::size_t known = diagram_.nodes.size();
      read_node();
      if (diagram_.nodes.size() > known) {
        apply_defaults(scope_, &Scope::node_defaults, [&](const Attribute& attribute) {
          reader().apply_to_node(attribute, mentions_.back());
        });
      }
      for (Token port; accept(Symbol::kColon);) read_name(port, "expected_value");
    } while (accept(Symbol::kComma));
    return term_from(first);
  }

  Term read_group(int depth) {
    if (depth == limits_.depth) throw Failure("too_deep");
    Scope unnamed;
    Scope* scope = &unnamed;
    if (accept(Symbol::kName) && token_.symbol == Symbol::kName) {
      std::unique_ptr<Scope>& named = scope_->subgraphs[token_.text];
      if (!named) named = std::make_unique<Scope>();
      scope = named.get();
      advance();
    }
    if (token_.symbol != Symbol::kOpenBrace) fail("expected_node");
    const std::size_t first = mentions_.size();
    Scope* const outer = std::exchange(scope_, scope);
    scope->parent = outer;
    open_brace();
    read_statements(depth + 1);
    close_brace();
    scope_ = outer;
    mentions_.insert(mentions_.end(), scope->members.begin(), scope->members.end());
    std::sort(mentions_.begin() + first, mentions_.end());
    mentions_.erase(std::unique(mentions_.begin() + first, mentions_.end()), mentions_.end());
    if (scope != &unnamed) scope->members.assign(mentions_.begin() + first, mentions_.end());
    return term_from(first);
  }

  void read_edges(int depth, Term left) {
    const std::size_t first_link = links_.size();
    while (is_edge(token_.symbol)) {
      const Symbol arrow = token_.symbol;
      if (arrow == Symbol::kUndirected && needs_arrows_) fail("undirected");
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

    read_attributes();
    for (std::size_t i = first_link; i < links_.size(); ++i) add_edges(links_[i]);
    links_.erase(links_.begin() + first_link, links_.end());
  }

  void add_edges(const Link& link) {
    const bool is_backward = link.arrow == Symbol::kBackward;
    for (std::size_t i = link.left.first; i < link.left.last; ++i) {
      for (std::size_t j = link.right.first; j < link.right.last; ++j) {
        add_edge({mentions_[is_backward ? j : i], mentions_[is_backward ? i : j],
                  link.arrow == Symbol::kBidirected ? Mark::kHead : Mark::kTail,
                  link.arrow == Symbol::kUndirected ? Mark::kTail : Mark::kHead});
      }
    }
  }

  /// Gives it the attributes that were read last. A strict graph has each arc only once.
  void add_edge(const Edge& edge) {
    std::size_t number = diagram_.edges.size();
    if (is_strict_ && edge.is_directed()) {
      number = arcs_.try_emplace({edge.from, edge.to}, number).first->second;
    }
    const auto apply = [&](const Attribute& attribute) {
      reader().apply_to_edge(attribute, number);
    };
    if (number == diagram_.edges.size()) {
      diagram_.edges.push_back(edge);
      if (lexer_.is_dot()) apply_defaults(scope_, &Scope::edge_defaults, apply);
    }
    for (const Attribute& attribute : attributes_) {
      count_item();
      apply(attribute);
    }
  }

  /// Valid until the next call.
  const std::vector<Attribute>& read_attributes() {
    attributes_.clear();
    while (accept(Symbol::kOpenBracket)) {
      while (!accept(Symbol::kCloseBracket)) {
        Attribute& attribute = attributes_.emplace_back();
        read_name(attribute.key, "expected_attribute");
        if (accept(Symbol::kEquals)) read_name(attribute.value.emplace(), "expected_value");
        if (!accept(Symbol::kComma)) accept(Symbol::kSemicolon);
      }
    }
    return attributes_;
  }

  void find_strays() {
    if (diagram_.strays.empty()) return;
    std::vector<bool> is_settled(diagram_.nodes.size());
    for (const Edge& edge : diagram_.edges) is_settled[edge.from] = is_settled[edge.to] = true;
    for (const int node : std::exchange(diagram_.strays, {})) {
      if (!is_settled[node]) diagram_.strays.push_back(node);
      is_settled[node] = true;
    }
  }

  Diagram diagram_;
  Lexer lexer_;
  TextLimits limits_;
  Progress progress_;
  Token token_;
  Scope root_;
  Scope* scope_ = &root_;
  bool is_strict_ = false;
  bool needs_arrows_ = false;
  std::map<std::pair<int, int>, std::size_t> arcs_;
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
  if (const Token first = Lexer(text, store).next(); first.symbol == Symbol::kOpenBracket) {
    return parse_model_string(text, first.offset, limits, control);
  }
  return Parser(text, limits, control).parse();
}

}  // namespace condep
