#include "core/graph/text/diagram.h"

#include <functional>
#include <utility>

#include "core/support/failure.h"

namespace condep {

int Diagram::node(std::string_view name, const TextLimits& limits) {
  // A short name is its own key, so finding it touches nothing but its slot.
  const bool is_short = name.size() < 8;
  std::uint64_t key = is_short ? 1 : std::hash<std::string_view>{}(name) | std::uint64_t{1} << 63;
  for (std::size_t i = 0; is_short && i < name.size(); ++i) {
    key = key << 8 | static_cast<unsigned char>(name[i]);
  }
  const auto locate = [&](std::uint64_t sought, const auto& is_match) -> Slot& {
    // Fibonacci hashing, whose upper bits are the well mixed ones.
    std::size_t place = ((sought ^ sought >> 32) * 0x9E3779B97F4A7C15U >> 32) * slots_.size() >> 32;
    while (slots_[place].node >= 0 && !is_match(slots_[place])) {
      place = (place + 1) & (slots_.size() - 1);
    }
    return slots_[place];
  };
  Slot& slot = locate(key, [&](const Slot& other) {
    return other.key == key && (is_short || nodes[other.node] == name);
  });
  if (slot.node >= 0) return slot.node;

  if (nodes.size() == limits.nodes) throw Failure("too_many_nodes");
  const int number = static_cast<int>(nodes.size());
  slot = {key, number};
  nodes.push_back(name);
  for (const char end : {name.front(), name.back()}) has_plain_ends &= end > ' ' && end <= '~';
  if (2 * nodes.size() > slots_.size()) {
    for (const Slot& old : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (old.node >= 0) locate(old.key, [](const Slot&) { return false; }) = old;
    }
  }
  return number;
}

}  // namespace condep
