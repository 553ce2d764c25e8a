#pragma once

#include <algorithm>
#include <vector>

namespace condep {

/// What is known of a DAG before it is learned. Some DAG must obey all of it.
struct Knowledge {
  /// For each node its tier, from 1, or 0 if it has none. No edge points to an earlier tier.
  std::vector<int> tiers;
  /// For each node the parents that it must have, and those that it must not have. Both are sorted.
  std::vector<std::vector<int>> required;
  std::vector<std::vector<int>> forbidden;

  bool is_required(int from, int to) const {
    return std::binary_search(required[to].begin(), required[to].end(), from);
  }
  bool is_allowed(int from, int to) const {
    return (tiers[to] == 0 || tiers[from] <= tiers[to]) &&
           !std::binary_search(forbidden[to].begin(), forbidden[to].end(), from);
  }
};

}  // namespace condep
