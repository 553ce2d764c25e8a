#pragma once

// Words with a bit for each of several searches that run side by side.

#include <cstdint>

namespace condep {

/// One search. It is no char, since a store to one of those makes the compiler reload everything.
using OneLane = std::uint16_t;

using Lanes = std::uint64_t;
inline constexpr int kLaneCount = 64;

inline Lanes lane(int number) { return Lanes{1} << number; }
inline int first_lane(Lanes lanes) { return __builtin_ctzll(lanes); }
inline bool any(Lanes lanes) { return lanes != 0; }

/// Four times as many, in two vectors of the size that every processor has.
struct WideLanes {
  typedef Lanes Half __attribute__((vector_size(2 * sizeof(Lanes))));
  static constexpr int kCount = 4 * kLaneCount;

  static WideLanes only(int number) {
    const Half word = Half{0, 1} ^ (Half{1, 1} * Lanes{number / kLaneCount % 2 == 0});
    const Half half = word << (number % kLaneCount);
    return number < kCount / 2 ? WideLanes{half, Half{}} : WideLanes{Half{}, half};
  }

  WideLanes operator&(const WideLanes& other) const { return {low & other.low, high & other.high}; }
  WideLanes operator|(const WideLanes& other) const { return {low | other.low, high | other.high}; }
  WideLanes operator~() const { return {~low, ~high}; }
  void operator|=(const WideLanes& other) { *this = *this | other; }

  Half low{};
  Half high{};
};

inline bool any(const WideLanes& lanes) {
  const WideLanes::Half both = lanes.low | lanes.high;
  return (both[0] | both[1]) != 0;
}

template <class Word>
Word all_lanes() {
  return static_cast<Word>(~Word{});
}

}  // namespace condep
