#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "core/graph/mixed_graph.h"

namespace condep {

inline constexpr int kAbsent = -1;

/// Asking the clock for every name or edge would cost as much as numbering them.
inline constexpr std::size_t kItemsBetweenChecks = 4096;

/// Fibonacci hashing, whose upper bits are the well mixed ones.
inline std::uint32_t hash_word(std::uint64_t word) {
  return ((word ^ word >> 32) * 0x9E3779B97F4A7C15U) >> 32;
}

/// Fewer than eight bytes as one big-endian number. The reads overlap, since a loop over the bytes
/// would mispredict its end.
inline std::uint64_t short_word(std::string_view bytes) {
  const auto byte = [&](std::size_t i) -> std::uint32_t {
    return static_cast<unsigned char>(bytes[i]);
  };
  const auto four = [&](std::size_t i) -> std::uint64_t {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + i, 4);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? word : __builtin_bswap32(word);
  };
  const std::size_t size = bytes.size();
  if (size >= 4) return four(0) << 8 * (size - 4) | four(size - 4);
  if (size == 0) return 0;
  return byte(0) << 8 * (size - 1) | byte(size / 2) << 8 * ((size - 1) / 2) | byte(size - 1);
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
  return hash_word(hash_word(hash ^ short_word(name)));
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

  template <class IsMatch>
  int find(std::uint32_t hash, const IsMatch& is_match) const {
    return view().find(hash, is_match);
  }

  const std::vector<std::uint32_t>& hashes() const { return hashes_; }

  /// The length of a table for so many items.
  static std::size_t length_for(std::size_t items) {
    std::size_t length = 1;
    while (length < kSlotsPerItem * items) length *= 2;
    return length;
  }

  /// Writes the table of distinct items with these hashes.
  static void fill(const std::vector<std::uint32_t>& hashes, int* slots, std::size_t length) {
    std::fill_n(slots, length, kAbsent);
    const HashSlots table{slots, length, static_cast<int>(hashes.size())};
    for (int item = 0; item < table.size; ++item) {
      slots[table.locate(hashes[item], [](int) { return false; })] = item;
    }
  }

 private:
  static constexpr std::size_t kSlotsPerItem = 3;

  HashSlots view() const {
    return {slots_.data(), slots_.size(), static_cast<int>(hashes_.size())};
  }

  void make_room(std::size_t items) {
    slots_.resize(length_for(items));
    fill(hashes_, slots_.data(), slots_.size());
  }

  std::vector<int> slots_;
  std::vector<std::uint32_t> hashes_;
};

/// Numbers distinct names, whose bytes must outlive it.
class NameIndex {
 public:
  explicit NameIndex(std::size_t expected) : index_(expected) { names_.reserve(expected); }

  int insert(std::string_view name) {
    const int number = index_.insert(hash_name(name), [&](int item) {
      const std::string_view known = names_[item];
      return known.size() == name.size() &&
             (name.size() < 8 ? short_word(known) == short_word(name) : known == name);
    });
    if (number == size()) names_.push_back(name);
    return number;
  }

  int size() const { return static_cast<int>(names_.size()); }
  const std::vector<std::string_view>& names() const { return names_; }
  const std::vector<std::uint32_t>& hashes() const { return index_.hashes(); }

 private:
  HashIndex index_;
  std::vector<std::string_view> names_;
};

/// Numbers distinct edges. a <-> b is the same as b <-> a.
class EdgeIndex {
 public:
  explicit EdgeIndex(std::size_t expected) : index_(expected) {}

  std::size_t insert(const Edge& edge) {
    const std::uint64_t key = key_of(edge);
    const std::size_t number =
        index_.insert(hash_word(key), [&](int item) { return keys_[item] == key; });
    if (number == keys_.size()) keys_.push_back(key);
    return number;
  }

  /// Its number, or kAbsent.
  int find(const Edge& edge) const {
    const std::uint64_t key = key_of(edge);
    return index_.find(hash_word(key), [&](int item) { return keys_[item] == key; });
  }

 private:
  static std::uint64_t key_of(const Edge& edge) {
    const bool turned = edge.bidirected && edge.from > edge.to;
    const std::uint64_t first = turned ? edge.to : edge.from;
    const std::uint64_t second = turned ? edge.from : edge.to;
    return std::uint64_t{edge.bidirected} << 63 | first << 32 | second;
  }

  HashIndex index_;
  std::vector<std::uint64_t> keys_;
};

}  // namespace condep
