#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/graph/text/lexer.h"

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
  /// igraph numbers the nodes, and gives their names as an attribute.
  std::string_view name;
  std::array<bool, kRoleCount> roles{};
  Point position;
};

struct EdgeNotes {
  double beta = kNotStated;
  /// The control point of a curved edge.
  Point bend;
  /// DOT draws an arrow at an end if `dir` puts one there and its shape is not "none".
  bool points_forward = true;
  bool points_back = false;
  bool has_head_shape = true;
  bool has_tail_shape = true;
};

struct TextLimits {
  /// How deep groups may nest.
  int depth;
  std::size_t nodes;
  /// Repeats count, since {a b} -> {c d} makes many edges from little text.
  std::size_t edges;
};

/// What a text says. Its strings view the text, which must outlive it, or `store`.
class Diagram {
 public:
  /// The number of the node with this name, which may be new.
  int node(std::string_view name, const TextLimits& limits);

  NameStore store;
  std::vector<std::string_view> nodes;
  /// As often as the text has them.
  std::vector<Edge> edges;
  /// These two end with the last node or edge that has attributes.
  std::vector<NodeNotes> node_notes;
  std::vector<EdgeNotes> edge_notes;
  /// The four numbers of the bounding box, or none.
  std::vector<double> box;
  /// The keys of attributes that mean nothing here.
  std::vector<std::string_view> ignored;
  /// Nodes without edges that read like a word of another node's name: the b of "x -> a b".
  NodeSet strays;
  /// Whether every name starts and ends with a visible ASCII character.
  bool has_plain_ends = true;

 private:
  struct Slot {
    std::uint64_t key = 0;
    int node = -1;
  };
  /// A table with linear probing. With std::unordered_map, a text of a million edges takes four
  /// times as long to read.
  std::vector<Slot> slots_ = std::vector<Slot>(64);
};

}  // namespace condep
