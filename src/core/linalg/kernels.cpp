#include "core/linalg/kernels.h"

#include <algorithm>

#include "core/support/simd.h"

namespace condep {
namespace {

template <class Pack, int kCount>
CONDEP_INLINE void add_some(double* y, const double* scales, const double* const* xs,
                            std::size_t length) {
  double scale[kCount];
  const double* x[kCount];
  std::copy_n(scales, kCount, scale);
  std::copy_n(xs, kCount, x);
  std::size_t i = 0;
  for (; i + kLanes <= length; i += kLanes) {
    Pack sum = *pack_at<Pack>(y + i);
#pragma GCC unroll 4
    for (int k = 0; k < kCount; ++k) sum += scale[k] * *pack_at<Pack>(x[k] + i);
    *pack_at<Pack>(y + i) = sum;
  }
  for (; i < length; ++i) {
    for (int k = 0; k < kCount; ++k) y[i] += scale[k] * x[k][i];
  }
}

template <class Pack, std::size_t kCount>
CONDEP_INLINE void inner_some(const double* const* xs, const double* y, std::size_t rows,
                              double* out) {
  Pack even[kCount] = {};
  Pack odd[kCount] = {};
  std::size_t row = 0;
  for (; row + 2 * kLanes <= rows; row += 2 * kLanes) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kCount; ++k) {
      even[k] += *pack_at<Pack>(xs[k] + row) * *pack_at<Pack>(y + row);
      odd[k] += *pack_at<Pack>(xs[k] + row + kLanes) * *pack_at<Pack>(y + row + kLanes);
    }
  }
#pragma GCC unroll 4
  for (std::size_t k = 0; k < kCount; ++k) {
    double sum = sum_lanes(even[k] + odd[k]);
    for (std::size_t rest = row; rest < rows; ++rest) sum += xs[k][rest] * y[rest];
    out[k] = sum;
  }
}

// Three by three: nine sums, three loaded vectors and two temporaries fit AVX2's 16 registers.
constexpr std::size_t kGroup = 3;

template <class Pack>
CONDEP_INLINE void cross_tile(Columns a, Columns b, std::size_t length, double* out,
                              std::size_t out_stride) {
  const double* left[kGroup];
  const double* right[kGroup];
  for (std::size_t k = 0; k < kGroup; ++k) {  // A short tile repeats its last vector.
    left[k] = a.data + std::min(k, a.count - 1) * a.stride;
    right[k] = b.data + std::min(k, b.count - 1) * b.stride;
  }
  Pack sums[kGroup][kGroup] = {};
  std::size_t row = 0;
  for (; row + kLanes <= length; row += kLanes) {
#pragma GCC unroll 3
    for (std::size_t j = 0; j < kGroup; ++j) {
#pragma GCC unroll 3
      for (std::size_t i = 0; i < kGroup; ++i) {
        sums[j][i] += *pack_at<Pack>(left[i] + row) * *pack_at<Pack>(right[j] + row);
      }
    }
  }
#pragma GCC unroll 3
  for (std::size_t j = 0; j < kGroup; ++j) {
#pragma GCC unroll 3
    for (std::size_t i = 0; i < kGroup; ++i) {
      double sum = sum_lanes(sums[j][i]);
      for (std::size_t rest = row; rest < length; ++rest) sum += left[i][rest] * right[j][rest];
      if (i < a.count && j < b.count) out[i + j * out_stride] += sum;
    }
  }
}

}  // namespace

double dot(const double* x, const double* y, std::size_t length) {
  return vectorized([=](auto build) CONDEP_KERNEL {
    double sum = 0;
    inner_some<typename decltype(build)::Pack, 1>(&x, y, length, &sum);
    return sum;
  });
}

void inner_each(const double* const* xs, std::size_t count, const double* y, std::size_t rows,
                double* out) {
  vectorized([=](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    std::size_t k = 0;
    for (; k + 4 <= count; k += 4) inner_some<Pack, 4>(xs + k, y, rows, out + k);
    if (count - k == 3) inner_some<Pack, 3>(xs + k, y, rows, out + k);
    if (count - k == 2) inner_some<Pack, 2>(xs + k, y, rows, out + k);
    if (count - k == 1) inner_some<Pack, 1>(xs + k, y, rows, out + k);
  });
}

void add_scaled(double* y, double scale, const double* x, std::size_t length) {
  add_combination(y, &scale, &x, 1, length);
}

void add_combination(double* y, const double* scales, const double* const* xs, std::size_t count,
                     std::size_t length) {
  vectorized([=](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    std::size_t k = 0;
    for (; k + 4 <= count; k += 4) add_some<Pack, 4>(y, scales + k, xs + k, length);
    if (count - k == 3) add_some<Pack, 3>(y, scales + k, xs + k, length);
    if (count - k == 2) add_some<Pack, 2>(y, scales + k, xs + k, length);
    if (count - k == 1) add_some<Pack, 1>(y, scales + k, xs + k, length);
  });
}

void cross_products(Columns a, Columns b, std::size_t length, double* out, std::size_t out_stride,
                    bool upper_only) {
  vectorized([=](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    for (std::size_t j = 0; j < b.count; j += kGroup) {
      const std::size_t end = upper_only ? std::min(a.count, j + kGroup) : a.count;
      for (std::size_t i = 0; i < end; i += kGroup) {
        cross_tile<Pack>({a.data + i * a.stride, a.count - i, a.stride},
                         {b.data + j * b.stride, b.count - j, b.stride}, length,
                         out + i + j * out_stride, out_stride);
      }
    }
  });
}

}  // namespace condep
