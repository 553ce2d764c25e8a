#include "core/support/random.h"

#include "core/support/distributions.h"

namespace condep {

RandomStream::RandomStream(std::uint64_t seed, std::uint64_t task) {
  std::seed_seq words{seed, seed >> 32, task, task >> 32};  // It keeps 32 bits of each.
  engine_.seed(words);
}

double RandomStream::normal() { return normal_quantile(uniform()); }

}  // namespace condep
