#pragma once

// A hash table from names to nodes that is one array of integers, so that it can be stored with a
// graph and used in place. `name_of(node)` gives a node's name as a std::string_view.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/graph/mixed_graph.h"

namespace condep {

inline constexpr int kNoNode = -1;

/// FNV-1a. Stored tables depend on it, so it must be the same on every platform and in every
/// version, which std::hash is not.
inline std::uint32_t hash_name(std::string_view name) {
  std::uint32_t hash = 2166136261U;
  for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  return hash ^ (hash >> 16);
}

/// The names must differ from each other.
template <class NameOf>
std::vector<int> index_names(int size, const NameOf& name_of) {
  std::size_t length = 1;
  while (length < 3 * static_cast<std::size_t>(size)) length *= 2;
  std::vector<int> slots(length, kNoNode);
  for (int node = 0; node < size; ++node) {
    std::size_t slot = hash_name(name_of(node)) & (length - 1);
    while (slots[slot] != kNoNode) slot = (slot + 1) & (length - 1);
    slots[slot] = node;
  }
  return slots;
}

/// Views a value of index_names().
struct NameIndex {
  const int* slots;
  std::size_t length;
  int size;

  /// The first node that could be called `name` and of which `is_match(node)` holds, or kNoNode.
  template <class IsMatch>
  int find(std::string_view name, const IsMatch& is_match) const {
    const std::size_t home = hash_name(name);
    for (std::size_t probe = 0; probe < length; ++probe) {
      const int node = slots[(home + probe) & (length - 1)];
      if (node == kNoNode || is_match(checked(node, size))) return node;
    }
    return kNoNode;
  }
};

}  // namespace condep
