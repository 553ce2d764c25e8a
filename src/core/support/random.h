#pragma once

#include <boost/random/mersenne_twister.hpp>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace condep {

/// Random numbers that depend on the seed and the task alone, so not on who runs the task.
/// The standard fixes the engine's output but not its distributions', hence the methods here.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::uint64_t task);

  /// Uniform on the open interval (0, 1).
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  /// Uniform on 0..bound-1.
  std::size_t below(std::size_t bound) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(bound));
  }
  /// Fills `values` with standard normal draws.
  void normals(double* values, std::size_t count);

  template <class Value>
  void shuffle(std::vector<Value>& values) {
    for (std::size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[below(i)]);
  }

 private:
  boost::random::mt19937_64 engine_;  // The standard's numbers, in half the time of libstdc++.
};

}  // namespace condep
