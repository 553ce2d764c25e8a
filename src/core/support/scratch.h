#pragma once

#include <boost/container/small_vector.hpp>
#include <cstddef>

namespace condep {

/// A buffer that needs no allocation for a small sample, where that would be much of the work.
template <class Value>
using Scratch = boost::container::small_vector<Value, 96>;

/// Room for `size` values. The buffer never shrinks, so a workspace soon stops allocating.
template <class Buffer>
auto* room_for(Buffer& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
  return buffer.data();
}

}  // namespace condep
