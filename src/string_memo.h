#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/graph/hash_index.h"
#include "host.h"

namespace condep {

/// Remembers, during one call, the numbers of R's strings by their addresses. R keeps one copy of
/// each string, so a name that comes again need not be read.
class StringMemo {
 public:
  /// A longer table would not stay in the processor's cache, which is the point of it.
  explicit StringMemo(std::size_t strings)
      : entries_(table_length(std::clamp<std::size_t>(strings, 32, 1200))) {}

  template <class Find>
  int number_of(SEXP string, const Find& find) {
    const std::uint32_t hash = hash_word(reinterpret_cast<std::uintptr_t>(string));
    Entry& entry = entries_[(std::uint64_t{hash} * entries_.size()) >> 32];
    if (entry.string != string) entry = {string, find()};
    return entry.number;
  }

 private:
  struct Entry {
    SEXP string = nullptr;
    int number = 0;
  };

  std::vector<Entry> entries_;
};

}  // namespace condep
