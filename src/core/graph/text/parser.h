#pragma once

#include <cstddef>
#include <string_view>

#include "core/graph/text/diagram.h"
#include "core/support/control.h"

namespace condep {

struct TextLimits {
  /// How deep groups may nest.
  int depth;
  std::size_t nodes;
  /// Repeats count, since {a b} -> {c d} makes many edges from little text.
  std::size_t edges;
};

/// Reads dagitty text, with or without `dag { }`, or a `digraph { }` in DOT. Does not look for
/// cycles. Throws SyntaxError, or the Failure "too_deep", "too_many_nodes" or "too_many_edges".
Diagram parse_diagram(std::string_view text, const TextLimits& limits, Control& control);

}  // namespace condep
