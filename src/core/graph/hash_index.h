#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "core/graph/mixed_graph.h"

namespace condep {

inline constexpr int kAbsent = -1;

/// Fibonacci hashing, whose upper bits are the well mixed ones.
inline std::uint32_t hash_word(std::uint64_t word) {
  return ((word ^ word >> 32) * 0x9E3779B97F4A7C15U) >> 32;
}

/// Stored tables depend on this hash, so it must be the same on every platform and in every
/// version, which std::hash is not.
inline std::uint32_t hash_name(std::string_view name) {
  std::uint64_t hash = name.size();
  for (; name.size() >= 8; name.remove_prefix(8)) {
    std::uint64_t word = 0;
    std::memcpy(&word, name.data(), 8);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    hash = hash_word(hash ^ word);
  }
  std::uint64_t rest = 0;
  for (const char byte : name) rest = rest << 8 | static_cast<unsigned char>(byte);
  return hash_word(hash_word(hash ^ rest));
}

/// Views a hash table of the items 0..size-1, which lie elsewhere. Unlike std::unordered_map, the
/// table is one array of integers, so it can be stored with a graph and used in place.
struct HashSlots {
  const int* slots;
  /// A power of two.
  std::size_t length;
  int size;

  /// The slot of the item with this hash of which `is_match(item)` holds, or else a free one.
  template <class IsMatch>
  std::size_t locate(std::uint32_t hash, const IsMatch& is_match) const {
    for (std::size_t probe = 0; probe < length; ++probe) {
      const std::size_t slot = (hash + probe) & (length - 1);
      if (slots[slot] == kAbsent || is_match(checked(slots[slot], size))) return slot;
    }
    fail_damaged_graph();
  }

  /// That item, or kAbsent.
  template <class IsMatch>
  int find(std::uint32_t hash, const IsMatch& is_match) const {
    return slots[locate(hash, is_match)];
  }
};

/// Numbers distinct items in the order in which they come.
class HashIndex {
 public:
  explicit HashIndex(std::size_t expected) {
    hashes_.reserve(expected);
    make_room(expected);
  }

  /// The number of the item that matches, or else the next number, which this item now has.
  template <class IsMatch>
  int insert(std::uint32_t hash, const IsMatch& is_match) {
    if (kSlotsPerItem * (hashes_.size() + 1) > slots_.size()) make_room(2 * hashes_.size() + 1);
    int& slot = slots_[view().locate(
        hash, [&](int item) { return hashes_[item] == hash && is_match(item); })];
    if (slot == kAbsent) {
      slot = static_cast<int>(hashes_.size());
      hashes_.push_back(hash);
    }
    return slot;
  }

  const std::vector<int>& slots() const { return slots_; }

 private:
  static constexpr std::size_t kSlotsPerItem = 3;

  HashSlots view() const {
    return {slots_.data(), slots_.size(), static_cast<int>(hashes_.size())};
  }

  void make_room(std::size_t items) {
    std::size_t length = 1;
    while (length < kSlotsPerItem * items) length *= 2;
    slots_.assign(length, kAbsent);
    for (std::size_t item = 0; item < hashes_.size(); ++item) {
      slots_[view().locate(hashes_[item], [](int) { return false; })] = static_cast<int>(item);
    }
  }

  std::vector<int> slots_;
  std::vector<std::uint32_t> hashes_;
};

}  // namespace condep
