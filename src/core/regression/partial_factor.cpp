#include "core/regression/partial_factor.h"

#include <cmath>

#include "core/linalg/kernels.h"

namespace condep {

const Eigen::VectorXd& PartialFactor::add(int column, const double* products) {
  Eigen::VectorXd part = Eigen::Map<const Eigen::VectorXd>(products, squares_.size());
  for (const Eigen::VectorXd& earlier : parts_) {
    add_scaled(part.data(), -earlier[column], earlier.data(), part.size());
  }
  const double length = std::sqrt(squares_[column]);
  part *= 1 / length;
  part[column] = length;
  squares_ -= part.cwiseAbs2();
  squares_[column] = 0;
  chosen_.push_back(column);
  return parts_.emplace_back(std::move(part));
}

Eigen::MatrixXd PartialFactor::inverse_root() const {
  const auto size = static_cast<Eigen::Index>(chosen_.size());
  Eigen::MatrixXd root = Eigen::MatrixXd::Identity(size, size);
  for (Eigen::Index j = 0; j < size; ++j) {
    for (Eigen::Index k = 0; k < j; ++k) {
      root.col(j).head(k + 1) -= parts_[k][chosen_[j]] * root.col(k).head(k + 1);
    }
    root.col(j) /= parts_[j][chosen_[j]];
  }
  return root;
}

}  // namespace condep
