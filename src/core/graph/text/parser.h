#pragma once

#include <string_view>

#include "core/graph/text/diagram.h"
#include "core/support/control.h"

namespace condep {

/// Reads dagitty text, with or without `dag { }`, a `digraph { }` in DOT, or a model string of
/// bnlearn. Does not look for cycles. Throws the Failure "too_deep", "too_many_nodes" or
/// "too_many_edges", or one of fail_syntax().
Diagram parse_diagram(std::string_view text, const TextLimits& limits, Control& control);

}  // namespace condep
