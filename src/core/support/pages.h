#pragma once

#include <cstddef>
#include <vector>

namespace condep {

/// Asks for large pages, where the system has them, for memory that is not yet filled. The page
/// faults of a long array would cost more than filling it.
void prefer_large_pages(void* memory, std::size_t bytes);

template <class Value>
void reserve_large(std::vector<Value>& values, std::size_t size) {
  values.reserve(size);
  prefer_large_pages(values.data(), size * sizeof(Value));
}

}  // namespace condep
