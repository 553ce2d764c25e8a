#pragma once

#include <cstddef>
#include <type_traits>

// A kernel is written once and compiled twice, for the baseline and for AVX2:
//
//   vectorized([=](auto build) CONDEP_KERNEL {
//     using Pack = typename decltype(build)::Pack;
//     *pack_at<Pack>(y) += scale * *pack_at<Pack>(x);
//   });
//
// A Pack is four doubles. Both builds give the same bits, because the lanes fix the order of
// summation and neither uses fused multiply-add. Functions that a kernel calls must be
// CONDEP_INLINE, and take packs by reference and return none: by value, the two builds disagree on
// the calling convention. A store to a pack may alias anything, so copy captured pointers and sizes
// into locals before a hot loop. A kernel that uses no Pack takes no argument.

#define CONDEP_KERNEL __attribute__((always_inline))
#define CONDEP_INLINE inline __attribute__((always_inline))

namespace condep {

constexpr int kLanes = 4;

/// The Pack of AVX2: one register.
typedef double WholePack __attribute__((vector_size(kLanes * sizeof(double))));

/// The Pack of SSE2 and NEON: two registers. GCC would keep a WholePack in memory there.
struct __attribute__((may_alias)) SplitPack {
  typedef double Half
      __attribute__((vector_size(sizeof(WholePack) / 2), aligned(sizeof(double)), may_alias));

  SplitPack() = default;
  CONDEP_INLINE SplitPack(double all) : low{all, all}, high{all, all} {}
  CONDEP_INLINE SplitPack(double a, double b, double c, double d) : low{a, b}, high{c, d} {}
  CONDEP_INLINE SplitPack(Half first, Half second) : low(first), high(second) {}

  CONDEP_INLINE double operator[](int lane) const { return lane < 2 ? low[lane] : high[lane - 2]; }
  CONDEP_INLINE SplitPack operator-() const { return {-low, -high}; }
  CONDEP_INLINE void operator+=(const SplitPack& b) { low += b.low, high += b.high; }
  CONDEP_INLINE void operator-=(const SplitPack& b) { low -= b.low, high -= b.high; }
  CONDEP_INLINE void operator*=(const SplitPack& b) { low *= b.low, high *= b.high; }

  friend CONDEP_INLINE SplitPack operator+(const SplitPack& a, const SplitPack& b) {
    return {a.low + b.low, a.high + b.high};
  }
  friend CONDEP_INLINE SplitPack operator-(const SplitPack& a, const SplitPack& b) {
    return {a.low - b.low, a.high - b.high};
  }
  friend CONDEP_INLINE SplitPack operator*(const SplitPack& a, const SplitPack& b) {
    return {a.low * b.low, a.high * b.high};
  }
  friend CONDEP_INLINE SplitPack operator/(const SplitPack& a, const SplitPack& b) {
    return {a.low / b.low, a.high / b.high};
  }

  Half low;
  Half high;
};

template <class Pack>
struct Unaligned {
  typedef Pack Type;
};

template <>
struct Unaligned<WholePack> {
  typedef WholePack Type __attribute__((aligned(sizeof(double)), may_alias));
};

/// A Pack at any address. Read or write `*pack_at<Pack>(x)` directly, and never bind it to a
/// reference or `auto`: compilers then assume a Pack's alignment, and crash.
template <class Pack>
CONDEP_INLINE const typename Unaligned<Pack>::Type* pack_at(const double* values) {
  return reinterpret_cast<const typename Unaligned<Pack>::Type*>(values);
}
template <class Pack>
CONDEP_INLINE typename Unaligned<Pack>::Type* pack_at(double* values) {
  return reinterpret_cast<typename Unaligned<Pack>::Type*>(values);
}

template <class Pack>
CONDEP_INLINE double sum_lanes(const Pack& pack) {
  return (pack[0] + pack[1]) + (pack[2] + pack[3]);
}

/// result = a < b ? below : otherwise, lane by lane.
CONDEP_INLINE void choose(WholePack& result, const WholePack& a, const WholePack& b,
                          const WholePack& below, const WholePack& otherwise) {
  result = a < b ? below : otherwise;
}
CONDEP_INLINE void choose(SplitPack& result, const SplitPack& a, const SplitPack& b,
                          const SplitPack& below, const SplitPack& otherwise) {
  result = {a.low < b.low ? below.low : otherwise.low,
            a.high < b.high ? below.high : otherwise.high};
}

/// The maximum, lane by lane, of numbers that are not NaN.
CONDEP_INLINE void raise_to(WholePack& best, const WholePack& value) {
  best = best > value ? best : value;
}
CONDEP_INLINE void raise_to(SplitPack& best, const SplitPack& value) {
  best = {best.low > value.low ? best.low : value.low,
          best.high > value.high ? best.high : value.high};
}

template <class BuildPack>
struct Build {
  using Pack = BuildPack;
};

template <class Pack, class Kernel>
CONDEP_INLINE auto run_build(const Kernel& kernel) {
  if constexpr (std::is_invocable_v<Kernel>) {
    return kernel();
  } else {
    return kernel(Build<Pack>{});
  }
}

/// True where the processor has AVX2 and the environment variable CONDEP_NO_AVX2 is unset.
bool avx2_enabled();

// GCC on Windows does not align the stack for AVX.
#if defined(__x86_64__) && !defined(_WIN32)
#define CONDEP_HAS_AVX2_BUILD

template <class Kernel>
__attribute__((target("avx2"))) auto run_with_avx2(const Kernel& kernel) {
  return run_build<WholePack>(kernel);
}
#endif

/// Runs `kernel` in the fastest build that this processor supports.
template <class Kernel>
auto vectorized(const Kernel& kernel) {
#ifdef CONDEP_HAS_AVX2_BUILD
  static const bool avx2 = avx2_enabled();
  if (avx2) return run_with_avx2(kernel);
#endif
  return run_build<SplitPack>(kernel);
}

}  // namespace condep
