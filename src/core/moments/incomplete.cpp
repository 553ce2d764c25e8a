#include "core/moments/incomplete.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/linalg/block_inverse.h"
#include "core/linalg/dense.h"
#include "core/linalg/kernels.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

using Eigen::Index;

// A pass is cut into shares by the size of the job alone, so that sums do not depend on the
// threads. Each share sums into a matrix of its own, which bounds their number.
constexpr double kShareNanoseconds = 5e5;
constexpr double kMostShares = 16;
constexpr double kMostShareValues = 1 << 23;

// Working from the observed side subtracts nearly equal matrices, which is safe only if no variable
// is close to being determined by the rest. With few missing values it saves nothing.
constexpr double kLargestSafePrecision = 1e3;
constexpr std::size_t kFewestMissingToSwitch = 12;

std::vector<int> few_observed(const std::vector<int>& missing, Index size) {
  std::vector<int> observed;
  if (missing.size() < kFewestMissingToSwitch || 2 * static_cast<Index>(missing.size()) <= size) {
    return observed;
  }
  for (int j = 0; j < size; ++j) {
    if (!std::binary_search(missing.begin(), missing.end(), j)) observed.push_back(j);
  }
  return observed;
}

/// What one share of the patterns adds to an expectation, and its scratch space.
struct Share {
  Eigen::MatrixXd conditional;
  double log_det = 0;
  /// The sum of inverse(S[o, o]) over the rows worked from their observed part o, and their number.
  Eigen::MatrixXd observed_precision;
  double observed_rows = 0;
  std::vector<double> in;
  std::vector<double> out;

  void absorb(Share& other) {
    conditional += other.conditional;
    log_det += other.log_det;
    if (observed_rows == 0) {
      observed_precision.swap(other.observed_precision);
    } else if (other.observed_rows > 0) {
      observed_precision += other.observed_precision;
    }
    observed_rows += other.observed_rows;
  }
};

/// Sets x[m] to -inverse(K[m, m]) K[m, ] x, where it was zero.
void predict_from_precision(const BlockInverse& block, const Eigen::MatrixXd& precision, double* x,
                            Share& share) {
  share.in.clear();
  for (const int variable : block.variables()) {
    share.in.push_back(dot(&precision(0, variable), x, precision.rows()));
  }
  block.multiply(share.in, share.out);
  for (std::size_t i = 0; i < block.size(); ++i) x[block.variables()[i]] = -share.out[i];
}

/// Sets x to S[, o] inverse(S[o, o]) x[o].
void predict_from_covariance(const BlockInverse& block, const Eigen::MatrixXd& covariance,
                             double* x, Share& share) {
  share.in.clear();
  for (const int variable : block.variables()) share.in.push_back(x[variable]);
  block.multiply(share.in, share.out);
  std::fill_n(x, covariance.rows(), 0.0);
  for (std::size_t i = 0; i < block.size(); ++i) {
    add_scaled(x, share.out[i], &covariance(0, block.variables()[i]), covariance.rows());
  }
}

/// The sum of the conditional covariances, S - S[, o] inverse(S[o, o]) S[o, ] for a row.
Eigen::MatrixXd conditional_sum(Share& share, const Eigen::MatrixXd& covariance, Control& control) {
  if (share.observed_rows > 0) {
    const Eigen::MatrixXd slopes = cross_product(share.observed_precision, covariance, control);
    share.conditional +=
        share.observed_rows * covariance - cross_product(covariance, slopes, control);
  }
  return std::move(share.conditional);
}

}  // namespace

IncompleteRows::IncompleteRows(const Eigen::MatrixXd& values, const double* mass,
                               Control& control) {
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
  const auto mass_of = [=](Index row) { return mass == nullptr ? 1 : mass[row]; };
  Eigen::MatrixXd complete(complete_rows.size(), size);
  Eigen::VectorXd root(complete.rows());
  for (Index i = 0; i < complete.rows(); ++i) {
    complete_count_ += mass_of(complete_rows[i]);
    root[i] = std::sqrt(mass_of(complete_rows[i]));
  }
  for (Index j = 0; j < size; ++j) {
    for (Index i = 0; i < complete.rows(); ++i)
      complete(i, j) = root[i] * values(complete_rows[i], j);
  }
  complete_sum_ = (complete.array().colwise() * root.array()).colwise().sum();
  complete_products_ = gram(complete, control);

  rows_.resize(size, values.rows() - complete.rows());
  mass_.resize(rows_.cols());
  Eigen::VectorXd lacked = Eigen::VectorXd::Zero(size);
  Index next = 0;
  for (const auto& [lacking, rows] : rows_lacking) {
    const Index first = next;
    for (const Index row : rows) {
      mass_[next] = mass_of(row);
      rows_.col(next++) = values.row(row);
    }
    const double cases = mass_.segment(first, next - first).sum();
    patterns_.push_back({lacking, few_observed(lacking, size), first, next, cases});
    for (const int variable : lacking) lacked[variable] += cases;
    const auto count = static_cast<double>(std::min(lacking.size(), size - lacking.size()));
    work_ += count * count * (3 + count / 8) + static_cast<double>(rows.size() * size) * count / 4;
  }
  count_ = complete_count_ + mass_.sum();
  fewest_observed_ = count_ - lacked.maxCoeff();
  const double most = std::min(kMostShares, kMostShareValues / static_cast<double>(size * size));
  shares_ = static_cast<std::size_t>(std::max(1.0, std::min(work_ / kShareNanoseconds, most)));
}

/// Calls `visit_observed(share, pattern, block)` with the covariance block of what a pattern has,
/// or else `visit_missing` with each precision block of what it lacks.
template <class VisitMissing, class VisitObserved>
void IncompleteRows::for_each_block(const NormalModel& model, Control& control,
                                    const VisitMissing& visit_missing,
                                    const VisitObserved& visit_observed) const {
  const bool either_side =
      model.covariance.size() > 0 && model.precision.diagonal().maxCoeff() < kLargestSafePrecision;
  parallel_for(control, shares_, control.workers(shares_, work_), [&](std::size_t share, int) {
    BlockInverse block;
    std::vector<int> pending;
    for (std::size_t k = share; k < patterns_.size(); k += shares_) {
      control.check();
      if (either_side && !patterns_[k].observed.empty()) {
        block.take(patterns_[k].observed, model.covariance);
        visit_observed(share, k, block);
        continue;
      }
      for (pending = patterns_[k].missing; !pending.empty();) {
        block.take_linked(pending, model.precision);
        visit_missing(share, k, block);
      }
    }
  });
}

Expectation IncompleteRows::expect(const NormalModel& model, Control& control) const {
  const Index size = rows_.rows();
  Eigen::MatrixXd filled = rows_.colwise() - model.mean;
  for (const Pattern& pattern : patterns_) {
    for (Index row = pattern.first; row < pattern.end; ++row) {
      for (const int variable : pattern.missing) filled(variable, row) = 0;
    }
  }

  std::vector<Share> shares(shares_);
  for (Share& share : shares) share.conditional.setZero(size, size);
  const auto from_missing = [&](std::size_t index, std::size_t k, const BlockInverse& block) {
    Share& share = shares[index];
    share.log_det += patterns_[k].cases * block.log_det();
    block.add_to(share.conditional, patterns_[k].cases);
    for (Index row = patterns_[k].first; row < patterns_[k].end; ++row) {
      predict_from_precision(block, model.precision, &filled(0, row), share);
    }
  };
  const auto from_observed = [&](std::size_t index, std::size_t k, const BlockInverse& block) {
    Share& share = shares[index];
    if (share.observed_rows == 0) share.observed_precision.setZero(size, size);
    share.observed_rows += patterns_[k].cases;
    share.log_det += patterns_[k].cases * (block.log_det() - model.log_det);
    block.add_to(share.observed_precision, patterns_[k].cases);
    for (Index row = patterns_[k].first; row < patterns_[k].end; ++row) {
      predict_from_covariance(block, model.covariance, &filled(0, row), share);
    }
  };
  for_each_block(model, control, from_missing, from_observed);
  for (std::size_t k = 1; k < shares_; ++k) shares[0].absorb(shares[k]);

  Expectation result;
  result.conditional = conditional_sum(shares[0], model.covariance, control) / count();
  mirror_upper(result.conditional);
  result.log_det_missing = shares[0].log_det / count();
  average_rows(model.mean, filled, result, control);
  return result;
}

/// Sets the deviation and products of `result` from the complete rows and the `filled` ones.
void IncompleteRows::average_rows(const Eigen::VectorXd& mean, const Eigen::MatrixXd& filled,
                                  Expectation& result, Control& control) const {
  const Eigen::VectorXd complete_deviation = complete_sum_ - complete_count_ * mean;
  result.deviation = complete_deviation;
  for (Index row = 0; row < filled.cols(); ++row) result.deviation += mass_[row] * filled.col(row);
  result.deviation /= count();
  result.products = complete_products_;
  for (Index j = 0; j < mean.size(); ++j) {
    result.products.col(j) -= mean[j] * complete_sum_ + complete_deviation[j] * mean;
  }
  // Transposed a slab at a time, in cache.
  constexpr Index kSlabRows = 512;
  for (Index first = 0; first < filled.cols(); first += kSlabRows) {
    const Index rows = std::min(kSlabRows, filled.cols() - first);
    const Eigen::VectorXd root = mass_.segment(first, rows).cwiseSqrt();
    add_upper_gram(root.asDiagonal() * filled.middleCols(first, rows).transpose(), result.products,
                   control);
  }
  mirror_upper(result.products);
  result.products /= count();
}

// The precision matrix of a row's observed part is K - K[, m] inverse(K[m, m]) K[m, ].
Eigen::MatrixXd IncompleteRows::joint_precision_shares(const NormalModel& model,
                                                       Control& control) const {
  const Index size = rows_.rows();
  const Eigen::MatrixXd& precision = model.precision;
  Eigen::MatrixXd kept = precision.diagonal().replicate(1, patterns_.size());
  std::vector<Eigen::VectorXd> slopes(shares_, Eigen::VectorXd(size));
  std::vector<std::vector<const double*>> links(shares_);
  const auto from_missing = [&](std::size_t share, std::size_t k, const BlockInverse& block) {
    links[share].clear();
    for (const int variable : block.variables()) links[share].push_back(&precision(0, variable));
    for (std::size_t j = 0; j < block.size(); ++j) {
      Eigen::VectorXd& slope = slopes[share].setZero();
      add_combination(slope.data(), block.column(j), links[share].data(), block.size(), size);
      kept.col(k) -= slope.cwiseProduct(precision.col(block.variables()[j]));
    }
  };
  const auto from_observed = [&](std::size_t, std::size_t k, const BlockInverse& block) {
    for (std::size_t j = 0; j < block.size(); ++j)
      kept(block.variables()[j], k) = block.column(j)[j];
  };
  for_each_block(model, control, from_missing, from_observed);
  const Eigen::VectorXd whole = precision.diagonal();
  for (std::size_t k = 0; k < patterns_.size(); ++k) {
    for (const int variable : patterns_[k].missing) kept(variable, k) = 0;
    kept.col(k).array() *= std::sqrt(patterns_[k].cases) / whole.array();
  }
  return gram(kept.transpose(), control).array() + complete_count_;
}

}  // namespace condep
