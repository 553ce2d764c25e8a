#pragma once

// Matrix products on the vector kernels. They are several times faster than Eigen's baseline build,
// use threads, and can be interrupted.

#include <functional>
#include <optional>

#include "core/linalg/eigen.h"
#include "core/support/control.h"

namespace condep {

using MatrixView = Eigen::Ref<const Eigen::MatrixXd>;

/// a' b.
Eigen::MatrixXd cross_product(const MatrixView& a, const MatrixView& b, Control& control);

/// a' b where that is known to be symmetric, in half the time.
Eigen::MatrixXd symmetric_product(const MatrixView& a, const MatrixView& b, Control& control);

/// a' a, exactly symmetric.
Eigen::MatrixXd gram(const MatrixView& a, Control& control);

/// Adds a' a to the upper triangle of `sum`; the lower one becomes unspecified.
void add_upper_gram(const MatrixView& a, Eigen::MatrixXd& sum, Control& control);

/// Calls `visit` with the index of each column, on several threads if the matrix is large.
void for_each_column(const MatrixView& matrix, Control& control,
                     const std::function<void(Eigen::Index)>& visit);

/// For large matrices: these use threads, and the memory of a matrix of the right size.
void set_to_zero(Eigen::MatrixXd& matrix, Eigen::Index size, Control& control);
void copy_square(const MatrixView& from, Eigen::MatrixXd& to, Control& control);
void copy_columns(const MatrixView& from, double* to, Control& control);

/// Copies a block of `matrix` to its mirror image across the diagonal. Where the two overlap, they
/// must be equal already.
void mirror_block(Eigen::MatrixXd& matrix, Eigen::Index first_row, Eigen::Index first_column,
                  Eigen::Index rows, Eigen::Index columns);

/// Copies the upper triangle onto the lower one.
void mirror_upper(Eigen::MatrixXd& matrix);

struct Inverse {
  Eigen::MatrixXd matrix;
  double log_det;  ///< of the matrix that was inverted
};

/// Nothing unless `matrix`, which has whole columns, is positive definite.
std::optional<Inverse> invert(const MatrixView& matrix, Control& control);

/// Scales a covariance matrix to unit diagonal, keeping it exactly symmetric.
void scale_to_correlation(Eigen::MatrixXd& covariance);

}  // namespace condep
