#include "core/gaussian/incomplete.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "core/gaussian/dense.h"
#include "core/support/kernels.h"
#include "core/support/parallel.h"
#include "core/support/simd.h"

namespace condep {
namespace {

using Eigen::Index;

// A pass is cut into shares by the size of the job alone, so that sums do not depend on the
// threads. Each share sums into a matrix of its own, which bounds their number.
constexpr double kShareNanoseconds = 5e5;
constexpr double kMostShares = 16;
constexpr double kMostShareValues = 1 << 23;

/// Missing variables that depend on each other given the rest, and their conditional covariance.
class MissingBlock {
 public:
  /// Takes from `pending` its last variable and all that `precision` links to it.
  void take(std::vector<int>& pending, const Eigen::MatrixXd& precision) {
    variables_.assign(1, pending.back());
    pending.pop_back();
    for (std::size_t next = 0; next < variables_.size() && !pending.empty(); ++next) {
      const double* links = &precision(0, variables_[next]);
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
    stride_ = (size() + kLanes - 1) / kLanes * kLanes;
    values_.assign(stride_ * (size() + 1), 0);
    for (std::size_t j = 0; j < size(); ++j) {
      const double* column = &precision(0, variables_[j]);
      for (std::size_t i = 0; i < size(); ++i) values_[i + j * stride_] = column[variables_[i]];
    }
    invert();
  }

  std::size_t size() const { return variables_.size(); }
  const std::vector<int>& variables() const { return variables_; }
  const double* covariance(std::size_t column) const { return &values_[column * stride_]; }
  double log_det_precision() const { return log_det_; }

 private:
  // Gauss-Jordan in place: for blocks this small, a library call costs more than the arithmetic.
  void invert() {
    log_det_ = vectorized([a = values_.data(), size = size(), stride = stride_]() CONDEP_KERNEL {
      constexpr double kFlushAbove = 1e200;
      double* pivot_column = a + size * stride;
      double log_det = 0;
      double det = 1;
      for (std::size_t k = 0; k < size; ++k) {
        det *= a[k + k * stride];
        if (det > kFlushAbove) log_det += std::log(std::exchange(det, 1));
        const double scale = 1 / a[k + k * stride];
        for (std::size_t i = 0; i < stride; i += kLanes) {
          pack_at(pivot_column + i) = pack_at(a + i + k * stride) * scale;
          pack_at(a + i + k * stride) = Pack{};
        }
        for (std::size_t j = 0; j < size; ++j) {
          double* column = a + j * stride;
          const double factor = j == k ? 1 : column[k];
          for (std::size_t i = 0; i < stride; i += kLanes) {
            pack_at(column + i) -= factor * pack_at(pivot_column + i);
          }
          column[k] = factor * scale;
        }
      }
      return log_det + std::log(det);
    });
  }

  std::vector<int> variables_;
  std::vector<double> values_;
  std::size_t stride_ = 0;
  double log_det_ = 0;
};

}  // namespace

IncompleteRows::IncompleteRows(const Eigen::MatrixXd& values, Control& control) {
  const Index size = values.cols();
  std::map<std::vector<int>, std::vector<Index>> rows_lacking;
  std::vector<int> missing;
  for (Index row = 0; row < values.rows(); ++row) {
    control.check();
    missing.clear();
    for (int j = 0; j < size; ++j) {
      if (std::isnan(values(row, j))) missing.push_back(j);
    }
    rows_lacking[missing].push_back(row);
  }

  const std::vector<Index> complete_rows = std::move(rows_lacking[{}]);
  rows_lacking.erase(rows_lacking.begin());
  Eigen::MatrixXd complete(complete_rows.size(), size);
  for (Index j = 0; j < size; ++j) {
    for (Index i = 0; i < complete.rows(); ++i) complete(i, j) = values(complete_rows[i], j);
  }
  complete_count_ = static_cast<double>(complete.rows());
  complete_sum_ = complete.colwise().sum();
  complete_products_ = gram(complete, control);

  rows_.resize(size, values.rows() - complete.rows());
  Index next = 0;
  for (const auto& [lacking, rows] : rows_lacking) {
    patterns_.push_back({lacking, next, next + static_cast<Index>(rows.size())});
    for (const Index row : rows) rows_.col(next++) = values.row(row);
    const auto count = static_cast<double>(lacking.size());
    work_ += count * count * (3 + count / 8) + static_cast<double>(rows.size() * size) * count / 4;
  }
  const double most = std::min(kMostShares, kMostShareValues / static_cast<double>(size * size));
  shares_ = static_cast<std::size_t>(std::max(1.0, std::min(work_ / kShareNanoseconds, most)));
}

/// Calls `visit(share, pattern, block)` for each block of each pattern.
template <class Visit>
void IncompleteRows::for_each_block(const Eigen::MatrixXd& precision, Control& control,
                                    const Visit& visit) const {
  parallel_for(control, shares_, control.workers(shares_, work_), [&](std::size_t share, int) {
    MissingBlock block;
    std::vector<int> pending;
    for (std::size_t k = share; k < patterns_.size(); k += shares_) {
      control.check();
      pending = patterns_[k].missing;
      while (!pending.empty()) {
        block.take(pending, precision);
        visit(share, patterns_[k], block);
      }
    }
  });
}

Expectation IncompleteRows::expect(const Eigen::VectorXd& mean, const Eigen::MatrixXd& precision,
                                   Control& control) const {
  const Index size = rows_.rows();
  Eigen::MatrixXd filled = rows_.colwise() - mean;
  for (const Pattern& pattern : patterns_) {
    for (Index row = pattern.first; row < pattern.end; ++row) {
      for (const int variable : pattern.missing) filled(variable, row) = 0;
    }
  }

  struct Share {
    Eigen::MatrixXd conditional;
    double log_det = 0;
    std::vector<double> pulls;
  };
  std::vector<Share> shares(shares_);
  for (Share& share : shares) share.conditional.setZero(size, size);
  for_each_block(precision, control,
                 [&](std::size_t index, const auto& pattern, const auto& block) {
                   Share& share = shares[index];
                   const std::vector<int>& variables = block.variables();
                   const std::size_t count = block.size();
                   const auto rows = static_cast<double>(pattern.end - pattern.first);
                   share.log_det += rows * block.log_det_precision();
                   for (std::size_t j = 0; j < count; ++j) {
                     double* sums = &share.conditional(0, variables[j]);
                     const double* covariance = block.covariance(j);
                     for (std::size_t i = 0; i < count; ++i)
                       sums[variables[i]] += rows * covariance[i];
                   }
                   share.pulls.resize(count);
                   for (Index row = pattern.first; row < pattern.end; ++row) {
                     double* x = &filled(0, row);
                     for (std::size_t i = 0; i < count; ++i) {
                       share.pulls[i] = dot(&precision(0, variables[i]), x, size);
                     }
                     for (std::size_t i = 0; i < count; ++i) {
                       x[variables[i]] = -std::inner_product(share.pulls.begin(), share.pulls.end(),
                                                             block.covariance(i), 0.0);
                     }
                   }
                 });

  Expectation result;
  result.conditional = std::move(shares[0].conditional);
  for (std::size_t k = 1; k < shares_; ++k) result.conditional += shares[k].conditional;
  result.conditional /= count();
  mirror_upper(result.conditional);
  for (const Share& share : shares) result.log_det_missing += share.log_det / count();

  const Eigen::VectorXd complete_deviation = complete_sum_ - complete_count_ * mean;
  result.deviation = (filled.rowwise().sum() + complete_deviation) / count();
  result.products = complete_products_;
  for (Index j = 0; j < size; ++j) {
    result.products.col(j) -= mean[j] * complete_sum_ + complete_deviation[j] * mean;
  }
  add_upper_gram(filled.transpose(), result.products, control);
  mirror_upper(result.products);
  result.products /= count();
  return result;
}

// The precision matrix of a row's observed part is K - K[, m] inverse(K[m, m]) K[m, ].
Eigen::MatrixXd IncompleteRows::joint_precision_shares(const Eigen::MatrixXd& precision,
                                                       Control& control) const {
  const Index size = rows_.rows();
  Eigen::MatrixXd kept = precision.diagonal().replicate(1, patterns_.size());
  std::vector<Eigen::VectorXd> slopes(shares_, Eigen::VectorXd(size));
  std::vector<std::vector<const double*>> links(shares_);
  for_each_block(precision, control,
                 [&](std::size_t share, const auto& pattern, const auto& block) {
                   links[share].clear();
                   for (const int variable : block.variables())
                     links[share].push_back(&precision(0, variable));
                   for (std::size_t j = 0; j < block.size(); ++j) {
                     Eigen::VectorXd& slope = slopes[share].setZero();
                     add_combination(slope.data(), block.covariance(j), links[share].data(),
                                     block.size(), size);
                     kept.col(&pattern - patterns_.data()) -=
                         slope.cwiseProduct(precision.col(block.variables()[j]));
                   }
                 });
  const Eigen::VectorXd whole = precision.diagonal();
  for (std::size_t k = 0; k < patterns_.size(); ++k) {
    for (const int variable : patterns_[k].missing) kept(variable, k) = 0;
    kept.col(k).array() *= std::sqrt(patterns_[k].end - patterns_[k].first) / whole.array();
  }
  return gram(kept.transpose(), control).array() + complete_count_;
}

}  // namespace condep
