#pragma once

#include <cstddef>

namespace condep {

/// The sum of x[i] * y[i].
double dot(const double* x, const double* y, std::size_t length);

/// out[k] = xs[k] . y, in one pass over y for every four vectors.
void inner_each(const double* const* xs, std::size_t count, const double* y, std::size_t rows,
                double* out);

/// y += scale * x.
void add_scaled(double* y, double scale, const double* x, std::size_t length);

/// y += the sum of scales[k] * xs[k], in one pass over y for every four vectors.
void add_combination(double* y, const double* scales, const double* const* xs, std::size_t count,
                     std::size_t length);

/// Vectors of one length, `stride` apart: a block of a column-major matrix.
struct Columns {
  const double* data;
  std::size_t count;
  std::size_t stride;
};

/// out[i + j * out_stride] += a[i] . b[j]. With `upper_only`, entries with i > j are unspecified.
/// Fastest when `length` is a few hundred, so that the vectors stay in cache.
void cross_products(Columns a, Columns b, std::size_t length, double* out, std::size_t out_stride,
                    bool upper_only = false);

}  // namespace condep
