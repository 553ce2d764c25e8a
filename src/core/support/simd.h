#pragma once

#include <cstddef>

// A kernel is written once and compiled twice, for the baseline and for AVX2:
//
//   vectorized([&]() CONDEP_KERNEL { *pack_at(y) += scale * *pack_at(x); });
//
// Both builds give the same bits, because the lanes fix the order of summation and neither uses
// fused multiply-add. Functions that a kernel calls must be CONDEP_INLINE, and take packs by
// reference and return none: by value, the two builds disagree on the calling convention. A store
// to a pack may alias anything, so copy captured pointers and sizes into locals before a hot loop.

#define CONDEP_KERNEL __attribute__((always_inline))
#define CONDEP_INLINE inline __attribute__((always_inline))

namespace condep {

constexpr int kLanes = 4;

typedef double Pack __attribute__((vector_size(kLanes * sizeof(double))));

/// A Pack at any address. Read or write `*pack_at(x)` directly, and never bind it to a reference
/// or `auto`: compilers then assume a Pack's alignment, and crash.
typedef Pack UnalignedPack __attribute__((aligned(sizeof(double)), may_alias));

CONDEP_INLINE const UnalignedPack* pack_at(const double* values) {
  return reinterpret_cast<const UnalignedPack*>(values);
}
CONDEP_INLINE UnalignedPack* pack_at(double* values) {
  return reinterpret_cast<UnalignedPack*>(values);
}

CONDEP_INLINE double sum_lanes(const Pack& pack) {
  return (pack[0] + pack[1]) + (pack[2] + pack[3]);
}

/// True where the processor has AVX2 and the environment variable CONDEP_NO_AVX2 is unset.
bool avx2_enabled();

// GCC on Windows does not align the stack for AVX.
#if defined(__x86_64__) && !defined(_WIN32)
#define CONDEP_HAS_AVX2_BUILD

template <class Kernel>
__attribute__((target("avx2"))) auto run_with_avx2(const Kernel& kernel) {
  return kernel();
}
#endif

/// Runs `kernel` in the fastest build that this processor supports.
template <class Kernel>
auto vectorized(const Kernel& kernel) {
#ifdef CONDEP_HAS_AVX2_BUILD
  static const bool avx2 = avx2_enabled();
  if (avx2) return run_with_avx2(kernel);
#endif
  return kernel();
}

}  // namespace condep
