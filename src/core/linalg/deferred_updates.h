#pragma once

#include <vector>

#include "core/linalg/eigen.h"

namespace condep {

/// Changes y y' - x x' to a symmetric matrix that have not been made yet. Made together they take
/// one pass over half of the matrix, and until then a column of their sum is cheap.
class DeferredUpdates {
 public:
  /// For a matrix of `size` rows, with room for `capacity` changes.
  DeferredUpdates(Eigen::Index size, int capacity);

  bool empty() const { return used_ == 0; }
  bool full() const { return used_ == vectors_.cols(); }
  void clear() { used_ = 0; }

  /// Adds the change for `y_scale` times `y` and `x_scale` times `x`. There must be room.
  void add(const double* y, double y_scale, const double* x, double x_scale);
  Eigen::MatrixXd::ConstColXpr last_added() const { return vectors_.col(used_ - 2); }
  Eigen::MatrixXd::ConstColXpr last_removed() const { return vectors_.col(used_ - 1); }

  /// Writes a column of `matrix` as it will be after the changes.
  void column(const Eigen::MatrixXd& matrix, int index, double* out);

  /// The same for the matrix times `vector`, which is zero off `support`.
  void product(const Eigen::MatrixXd& matrix, const double* vector, const std::vector<int>& support,
               double* out);

  /// Makes the changes, and forgets them.
  void apply(Eigen::MatrixXd& matrix);

 private:
  void add_column(int index, double* out);

  Eigen::MatrixXd vectors_;  // y, x, y, x, ...
  int used_ = 0;
  std::vector<double> weights_;
  std::vector<const double*> sources_;
};

}  // namespace condep
