#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <string_view>
#include <vector>

#include "core/graph/hash_index.h"
#include "core/graph/mixed_graph.h"
#include "core/graph/text/lexer.h"
#include "core/support/failure.h"

namespace condep {

inline constexpr double kNotStated = std::numeric_limits<double>::quiet_NaN();

/// As in dagitty, y grows downwards.
struct Point {
  double x = kNotStated;
  double y = kNotStated;
};

enum Role { kExposure, kOutcome, kLatent, kAdjusted, kSelected, kRoleCount };

/// What the attributes of a node say.
struct NodeNotes {
  std::string_view label;
  std::array<bool, kRoleCount> roles{};
  Point position;
};

struct EdgeNotes {
  double beta = kNotStated;
  /// The control point of a curved edge.
  Point bend;
};

struct TextLimits {
  /// How deep groups may nest.
  int depth;
  std::size_t nodes;
  /// Repeats count, since {a b} -> {c d} makes many edges from little text.
  std::size_t edges;
};

/// What a text says. Its strings view the text, which must outlive it, or `store`.
struct Diagram {
  /// Guesses the sizes from the text's, which spares a short one the cost of growing tables.
  explicit Diagram(std::string_view text)
      : nodes(std::clamp<std::size_t>(text.size() / 32, 10, 1 << 16)) {
    edges.reserve(std::clamp<std::size_t>(text.size() / 12, 20, 1 << 16));
  }

  /// The number of the node with this name, which may be new.
  int node(std::string_view name, const TextLimits& limits) {
    const int number = nodes.insert(name);
    if (static_cast<std::size_t>(number) == limits.nodes) throw Failure("too_many_nodes");
    return number;
  }

  NameStore store;
  NameIndex nodes;
  /// As often as the text has them.
  std::vector<Edge> edges;
  /// For the nodes up to the last that has attributes, or further.
  std::vector<NodeNotes> node_notes;
  /// The edges that have attributes, and what those say.
  EdgeIndex noted_edges{0};
  std::vector<EdgeNotes> edge_notes;
  /// The four numbers of the bounding box, or none.
  std::vector<double> box;
  /// The keys of attributes that mean nothing here.
  std::vector<std::string_view> ignored;
  /// Nodes without edges that read like a word of another node's name: the b of "x -> a b".
  NodeSet strays;
  /// Whether a name that is not in quotes starts or ends with a space.
  bool has_padding = false;
};

}  // namespace condep
