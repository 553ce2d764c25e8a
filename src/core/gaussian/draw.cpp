#include "core/gaussian/draw.h"

#include <algorithm>
#include <cmath>

#include "core/linalg/cholesky.h"
#include "core/linalg/dense.h"
#include "core/linalg/kernels.h"
#include "core/support/distributions.h"
#include "core/support/failure.h"

namespace condep {

GaussianSampler::GaussianSampler(const Eigen::MatrixXd& cor, Control& control)
    : upper_(Eigen::MatrixXd::Zero(cor.rows(), cor.cols())) {
  const int size = static_cast<int>(cor.rows());
  Cholesky cholesky;
  if (!cholesky.factor(cor.data(), size, control))
    throw Failure("no_estimate", {cholesky.failed_at()});
  for (int j = 0; j < size; ++j) {
    for (int i = 0; i <= j; ++i) upper_(i, j) = cholesky.lower(j, i);
  }
}

void GaussianSampler::draw(const std::vector<double*>& columns, std::size_t rows,
                           RandomStream& random, Control& control) const {
  constexpr std::size_t kBlockRows = 64;  // so that a block of independent draws stays in cache
  std::vector<double> block(kBlockRows * columns.size());
  std::vector<const double*> independent(columns.size());
  for (std::size_t first = 0; first < rows; first += kBlockRows) {
    const std::size_t count = std::min(kBlockRows, rows - first);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      independent[j] = &block[j * kBlockRows];
      random.normals(&block[j * kBlockRows], count);
      std::fill_n(columns[j] + first, count, 0.0);
      add_combination(columns[j] + first, &upper_(0, static_cast<Eigen::Index>(j)),
                      independent.data(), j + 1, count);
      control.check();
    }
  }
}

// Bartlett's decomposition of the Wishart distribution: U' L L' U.
Eigen::MatrixXd GaussianSampler::draw_cross_products(double rows, RandomStream& random,
                                                     Control& control) const {
  const Eigen::Index size = upper_.rows();
  Eigen::MatrixXd lower = Eigen::MatrixXd::Zero(size, size);
  for (Eigen::Index j = 0; j < size; ++j) {
    const double df = rows - static_cast<double>(j);
    lower(j, j) = std::sqrt(chi_square_tail_quantile(random.uniform(), df));
    random.normals(&lower(j, j) + 1, size - j - 1);
    control.check();
  }
  return gram(cross_product(lower, upper_, control), control);
}

}  // namespace condep
