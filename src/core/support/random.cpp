#include "core/support/random.h"

#include <random>

#include "core/support/distributions.h"

namespace condep {

RandomStream::RandomStream(std::uint64_t seed, std::uint64_t task) {
  std::seed_seq words{seed, seed >> 32, task, task >> 32};  // It keeps 32 bits of each.
  engine_.seed(words);
}

void RandomStream::normals(double* values, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) values[i] = uniform();
  normal_quantiles(values, count);
}

}  // namespace condep
