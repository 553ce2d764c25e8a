#pragma once

#include <cstddef>

#include "core/support/failure.h"

namespace condep {

/// Counts the nodes in a growing list of paths, sets or graphs, whose size nothing else bounds.
class ListSize {
 public:
  /// Throws Failure("list_too_large") before the list would fill the memory.
  void add(std::size_t nodes) {
    nodes_ += nodes;
    if (nodes_ > kMostNodes) throw Failure("list_too_large");
  }

 private:
  /// R/limits.R states this as `listed_nodes`.
  static constexpr std::size_t kMostNodes = 30'000'000;

  std::size_t nodes_ = 0;
};

}  // namespace condep
