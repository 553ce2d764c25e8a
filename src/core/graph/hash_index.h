#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "core/graph/mixed_graph.h"

namespace condep {

inline constexpr int kAbsent = -1;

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

/// The length of a hash table for so many items.
inline std::size_t table_length(std::size_t items) {
  constexpr std::size_t kSlotsPerItem = 3;
  std::size_t length = 1;
  while (length < kSlotsPerItem * items) length *= 2;
  return length;
}

/// Writes the table that HashSlots views, for distinct names.
inline void fill_slots(const std::vector<std::string_view>& names, int* slots, std::size_t length) {
  std::fill_n(slots, length, kAbsent);
  const HashSlots table{slots, length, static_cast<int>(names.size())};
  for (int item = 0; item < table.size; ++item) {
    slots[table.locate(hash_name(names[item]), [](int) { return false; })] = item;
  }
}

/// Numbers distinct items in the order in which they come. Each has a key that is not 0, and
/// `is_match(number)` tells apart those with the same key.
class KeyIndex {
 public:
  explicit KeyIndex(std::size_t expected) { make_room(expected); }

  /// The number of the item that matches, or else the next number, which this item now has.
  template <class IsMatch>
  int insert(std::uint64_t key, const IsMatch& is_match) {
    const std::size_t slot = locate(key, is_match);
    if (keys_[slot] != 0) return numbers_[slot];
    keys_[slot] = key;
    numbers_[slot] = size_++;
    if (2 * static_cast<std::size_t>(size_) > mask_) make_room(size_);
    return size_ - 1;
  }

  /// That number, or kAbsent.
  template <class IsMatch>
  int find(std::uint64_t key, const IsMatch& is_match) const {
    const std::size_t slot = locate(key, is_match);
    return keys_[slot] != 0 ? numbers_[slot] : kAbsent;
  }

 private:
  template <class IsMatch>
  std::size_t locate(std::uint64_t key, const IsMatch& is_match) const {
    std::size_t slot = hash_word(key) >> shift_;
    while (!(keys_[slot] == key && is_match(numbers_[slot])) && keys_[slot] != 0) {
      slot = (slot + 1) & mask_;
    }
    return slot;
  }

  __attribute__((noinline)) void make_room(std::size_t items) {
    const std::size_t length = table_length(items + 1);
    const auto keys = std::exchange(keys_, std::vector<std::uint64_t>(length));
    const auto numbers = std::exchange(numbers_, std::vector<int>(length));
    mask_ = length - 1;
    shift_ = 32 - __builtin_ctzll(length);
    for (std::size_t old = 0; old < keys.size(); ++old) {
      if (keys[old] == 0) continue;
      const std::size_t slot = locate(keys[old], [](int) { return false; });
      keys_[slot] = keys[old];
      numbers_[slot] = numbers[old];
    }
  }

  std::vector<std::uint64_t> keys_;
  std::vector<int> numbers_;
  std::size_t mask_ = 0;
  int shift_ = 0;
  int size_ = 0;
};

/// Numbers distinct names, whose bytes must outlive it.
class NameIndex {
 public:
  explicit NameIndex(std::size_t expected) : index_(expected) { names_.reserve(expected); }

  int insert(std::string_view name) {
    // A short name is its own key, with its length in the byte that is left.
    const int number =
        name.size() < 8
            ? index_.insert(short_word(name) | std::uint64_t{name.size() + 1} << 56, kAlways)
            : index_.insert(long_key(name), [&](int known) { return names_[known] == name; });
    if (number == size()) names_.emplace_back(name.data(), name.size());
    return number;
  }

  int size() const { return static_cast<int>(names_.size()); }
  const std::vector<std::string_view>& names() const { return names_; }

 private:
  static constexpr auto kAlways = [](int) { return true; };

  static std::uint64_t long_key(std::string_view name) {
    const auto word_at = [&](std::size_t offset) {
      std::uint64_t word = 0;
      std::memcpy(&word, name.data() + offset, 8);
      return word;
    };
    std::uint64_t key = 0;
    for (std::size_t offset = 0; offset + 8 < name.size(); offset += 8) {
      key = hash_word(key ^ word_at(offset));
    }
    return hash_word(key ^ word_at(name.size() - 8)) | std::uint64_t{1} << 63;
  }

  KeyIndex index_;
  std::vector<std::string_view> names_;
};

/// Numbers distinct edges. a <-> b is the same as b <-> a.
class EdgeIndex {
 public:
  explicit EdgeIndex(std::size_t expected) : index_(expected) {}

  std::size_t insert(const Edge& edge) {
    return index_.insert(key_of(edge), [](int) { return true; });
  }

  /// Its number, or kAbsent.
  int find(const Edge& edge) const {
    return index_.find(key_of(edge), [](int) { return true; });
  }

 private:
  static std::uint64_t key_of(const Edge& edge) {
    const bool turned = edge.bidirected && edge.from > edge.to;
    const std::uint64_t first = turned ? edge.to : edge.from;
    const std::uint64_t second = turned ? edge.from : edge.to;
    return std::uint64_t{edge.bidirected} << 63 | first << 32 | (second + 1);
  }

  KeyIndex index_;
};

}  // namespace condep
