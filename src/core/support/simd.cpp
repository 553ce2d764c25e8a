#include "core/support/simd.h"

#include <cstdlib>

namespace condep {

bool avx2_enabled() {
#ifdef CONDEP_HAS_AVX2_BUILD
  return __builtin_cpu_supports("avx2") && std::getenv("CONDEP_NO_AVX2") == nullptr;
#else
  return false;
#endif
}

}  // namespace condep
