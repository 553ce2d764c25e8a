#pragma once

#include <cstddef>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/graph/paths.h"
#include "core/graph/separation.h"
#include "core/support/control.h"

namespace condep {

/// A biasing path is open and not directed from x to y.
enum class PathKind { kAll, kOpen, kBiasing };

enum class Junction { kEnd, kChain, kFork, kCollider };

/// What a node does to a path that runs through it.
struct Passage {
  Junction junction = Junction::kEnd;
  bool blocks = false;
  /// For an open collider, itself or its nearest given descendant; otherwise -1.
  int opened_by = -1;
};

/// The textbook's reading of the paths between x and y, node by node.
class Explanation {
 public:
  /// `graph` and `question` must outlive this object.
  Explanation(const MixedGraph& graph, const Question& question);

  /// Open paths come first, and shorter ones before longer.
  PathList paths(PathKind kind, std::size_t max_paths, Control& control) const;

  Passage passage(const Path& path, std::size_t position) const;

 private:
  bool blocks(int node, Mark in, Step step) const;
  bool is_open(const Path& path) const;
  PathRule open_path(bool leaves_by_tail, bool leaves_by_head) const;
  PathList biasing_paths(std::size_t max_paths, Control& control) const;

  const MixedGraph& graph_;
  const Question& question_;
  /// For each node, itself if it is given, else its nearest given descendant, else -1.
  NodeSet nearest_given_;
};

}  // namespace condep
