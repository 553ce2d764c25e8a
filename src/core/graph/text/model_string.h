#pragma once

#include <string_view>

#include "core/graph/text/diagram.h"
#include "core/support/control.h"

namespace condep {

/// Reads bnlearn's "[a][b|a][c|a:b]", which has a pair of brackets for each node, with its parents
/// after the bar. Nodes that have no brackets of their own come last. Throws as parse_diagram().
Diagram parse_model_string(std::string_view text, std::size_t start, const TextLimits& limits,
                           Control& control);

}  // namespace condep
