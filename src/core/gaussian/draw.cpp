#include "core/gaussian/draw.h"

#include <algorithm>

#include "core/support/cholesky.h"
#include "core/support/failure.h"
#include "core/support/kernels.h"

namespace condep {

GaussianSampler::GaussianSampler(const Eigen::MatrixXd& cor, Control& control)
    : upper_(cor.rows(), cor.cols()) {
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
      std::generate_n(&block[j * kBlockRows], count, [&] { return random.normal(); });
      std::fill_n(columns[j] + first, count, 0.0);
      add_combination(columns[j] + first, &upper_(0, static_cast<Eigen::Index>(j)),
                      independent.data(), j + 1, count);
      control.check();
    }
  }
}

}  // namespace condep
