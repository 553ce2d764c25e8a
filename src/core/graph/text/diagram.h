#pragma once

#include <array>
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

struct DiagramNode {
  std::string_view name;
  std::string_view label;
  std::array<bool, kRoleCount> roles{};
  Point position;
};

struct DiagramEdge {
  Edge ends;
  double beta = kNotStated;
  /// The control point of a curved edge.
  Point bend;
};

/// What a text says. Nodes and edges come once each, in the order of their first mention.
/// Its strings view the text, which must outlive it, or `store`.
struct Diagram {
  NameStore store;
  std::vector<DiagramNode> nodes;
  std::vector<DiagramEdge> edges;
  /// The four numbers of the bounding box, or none.
  std::vector<double> box;
  /// The keys of attributes that mean nothing here.
  std::vector<std::string_view> ignored;
  /// Nodes without edges that read like a word of another node's name: the b of "x -> a b".
  NodeSet strays;
};

}  // namespace condep
