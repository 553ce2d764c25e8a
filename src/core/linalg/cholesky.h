#pragma once

#include <cstddef>
#include <vector>

#include "core/support/control.h"

namespace condep {

/// A = L L' for a symmetric positive-definite A in column-major order. One object can be reused
/// without allocating. It stands in for Eigen::LLT, which can neither pick AVX2 at run time, nor
/// use threads, nor be interrupted.
class Cholesky {
 public:
  /// Factors a whole matrix, reading its lower triangle. Returns false at the first pivot that is
  /// not above `least_pivot`.
  bool factor(const double* matrix, int size, Control& control, double least_pivot = 0);

  /// The same for the rows and columns `subset` of a matrix that has both triangles filled.
  /// Runs on the calling thread alone.
  bool factor(const double* matrix, std::size_t stride, const std::vector<int>& subset,
              double least_pivot = 0);

  /// After a failure, the position of the first variable that those before it determine.
  int failed_at() const { return failed_at_; }

  /// L[row, column], for row >= column.
  double lower(int row, int column) const;
  double log_det() const;

  /// Overwrites b with the solution of A x = b.
  void solve(double* b);

  /// out[i] = 1 - b' A^-1 b for each of `count` vectors, where b[k] is columns[k][i].
  void unexplained(const double* const* columns, std::size_t count, double* out) const;

  /// Writes the whole inverse of A, size by size.
  void invert(double* inverse, Control& control) const;

 private:
  template <class Position>
  void load(const double* matrix, std::size_t stride, int size, const Position& position);
  bool factor_diagonal_block(int first_strip, int end_strip, double least_pivot);
  double* strip(int index);
  const double* strip(int index) const;

  int size_ = 0;
  int strips_ = 0;
  int failed_at_ = -1;
  // L in strips of four rows, each stored column by column as far as the diagonal, so that a
  // column of a strip is one vector. The last strip is padded with the identity.
  std::vector<double> lower_;
  std::vector<double> inverse_diagonal_;
  std::vector<double> padded_;
};

}  // namespace condep
