#pragma once

#include <cstddef>
#include <vector>

#include "core/linalg/eigen.h"

namespace condep {

/// The inverse of a small principal block of a positive definite matrix. One object can be reused
/// without allocating.
class BlockInverse {
 public:
  /// Inverts the block of `matrix` on all of `variables`.
  void take(const std::vector<int>& variables, const Eigen::MatrixXd& matrix);

  /// Inverts the block on the last of `pending` and all there that nonzero entries of `matrix` link
  /// to it, and removes those from `pending`. A sparse matrix so gives many tiny blocks.
  void take_linked(std::vector<int>& pending, const Eigen::MatrixXd& matrix);

  std::size_t size() const { return variables_.size(); }
  const std::vector<int>& variables() const { return variables_; }
  const double* column(std::size_t j) const { return &values_[j * stride_]; }
  /// Of the block, not of its inverse.
  double log_det() const { return log_det_; }

  /// Sets `out` to the inverse times `in`.
  void multiply(const std::vector<double>& in, std::vector<double>& out) const;

  /// Adds `weight` times the inverse to the same block of `sum`.
  void add_to(Eigen::MatrixXd& sum, double weight) const;

 private:
  void load(const Eigen::MatrixXd& matrix);
  void invert();

  std::vector<int> variables_;
  std::vector<double> values_;
  std::size_t stride_ = 0;
  double log_det_ = 0;
};

}  // namespace condep
