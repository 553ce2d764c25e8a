#include "core/linalg/block_inverse.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "core/support/simd.h"

namespace condep {

void BlockInverse::take(const std::vector<int>& variables, const Eigen::MatrixXd& matrix) {
  variables_ = variables;
  load(matrix);
  invert();
}

void BlockInverse::take_linked(std::vector<int>& pending, const Eigen::MatrixXd& matrix) {
  variables_.assign(1, pending.back());
  pending.pop_back();
  for (std::size_t next = 0; next < variables_.size() && !pending.empty(); ++next) {
    const double* links = &matrix(0, variables_[next]);
    std::size_t kept = 0;
    for (const int variable : pending) {
      if (links[variable] == 0) {
        pending[kept++] = variable;
      } else {
        variables_.push_back(variable);
      }
    }
    pending.resize(kept);
  }
  load(matrix);
  invert();
}

void BlockInverse::multiply(const std::vector<double>& in, std::vector<double>& out) const {
  out.resize(size());
  for (std::size_t i = 0; i < size(); ++i) {
    out[i] = std::inner_product(in.begin(), in.end(), column(i), 0.0);
  }
}

void BlockInverse::add_to(Eigen::MatrixXd& sum, double weight) const {
  for (std::size_t j = 0; j < size(); ++j) {
    double* sums = &sum(0, variables_[j]);
    const double* values = column(j);
    for (std::size_t i = 0; i < size(); ++i) sums[variables_[i]] += weight * values[i];
  }
}

// Columns are padded to whole packs, and one more is scratch space.
void BlockInverse::load(const Eigen::MatrixXd& matrix) {
  stride_ = (size() + kLanes - 1) / kLanes * kLanes;
  values_.assign(stride_ * (size() + 1), 0);
  for (std::size_t j = 0; j < size(); ++j) {
    const double* source = &matrix(0, variables_[j]);
    for (std::size_t i = 0; i < size(); ++i) values_[i + j * stride_] = source[variables_[i]];
  }
}

// Gauss-Jordan in place: for blocks this small, a library call costs more than the arithmetic.
void BlockInverse::invert() {
  log_det_ =
      vectorized([a = values_.data(), size = size(), stride = stride_](auto build) CONDEP_KERNEL {
        using Pack = typename decltype(build)::Pack;
        constexpr double kFlushAbove = 1e200;
        double* pivot_column = a + size * stride;
        double log_det = 0;
        double det = 1;
        for (std::size_t k = 0; k < size; ++k) {
          det *= a[k + k * stride];
          if (det > kFlushAbove || det * kFlushAbove < 1)
            log_det += std::log(std::exchange(det, 1));
          const double scale = 1 / a[k + k * stride];
          for (std::size_t i = 0; i < stride; i += kLanes) {
            *pack_at<Pack>(pivot_column + i) = *pack_at<Pack>(a + i + k * stride) * scale;
            *pack_at<Pack>(a + i + k * stride) = Pack{};
          }
          for (std::size_t j = 0; j < size; ++j) {
            double* column = a + j * stride;
            const double factor = j == k ? 1 : column[k];
            for (std::size_t i = 0; i < stride; i += kLanes) {
              *pack_at<Pack>(column + i) -= factor * *pack_at<Pack>(pivot_column + i);
            }
            column[k] = factor * scale;
          }
        }
        return log_det + std::log(det);
      });
}

}  // namespace condep
