#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "core/linalg/eigen.h"

namespace condep {

/// What some chosen columns leave unexplained of all columns: a Cholesky factor of their cross
/// products that grows by one column at a time.
class PartialFactor {
 public:
  /// `squares` are the columns' cross products with themselves.
  explicit PartialFactor(Eigen::VectorXd squares) : squares_(std::move(squares)) {}

  /// Chooses `column`, of which something must be left. `products` are its cross products with all.
  /// Returns the new column of the factor.
  const Eigen::VectorXd& add(int column, const double* products);

  const std::vector<int>& chosen() const { return chosen_; }
  /// The residual sums of squares.
  const Eigen::VectorXd& squares() const { return squares_; }
  /// The factor's column for the chosen one at `place`.
  const Eigen::VectorXd& part(std::size_t place) const { return parts_[place]; }

  /// The upper triangular R for which R R' is the inverse of the chosen columns' cross products.
  /// Its top left corners are the same for the columns that were chosen first.
  Eigen::MatrixXd inverse_root() const;

 private:
  Eigen::VectorXd squares_;
  std::vector<int> chosen_;
  std::vector<Eigen::VectorXd> parts_;
};

}  // namespace condep
