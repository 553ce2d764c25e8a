#pragma once

#include <cstddef>
#include <vector>

namespace condep {

/// Room for `size` values. The buffer never shrinks, so a workspace soon stops allocating.
template <class Value>
Value* room_for(std::vector<Value>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
  return buffer.data();
}

}  // namespace condep
