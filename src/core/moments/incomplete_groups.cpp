#include "core/moments/incomplete_groups.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/linalg/block_inverse.h"
#include "core/linalg/dense.h"
#include "core/linalg/kernels.h"

namespace condep {

using Eigen::Index;
using Eigen::MatrixXd;

namespace {

// A trace of a prior gives a mean to a column that has no value in some group.
constexpr double kWithPrior = 1 + 1e-6;

/// Adds `scale` times B middle[v, v] B to sum[v, v], for the inverse B on the variables v.
void add_sandwich(const BlockInverse& outer, const MatrixXd& middle, double scale, MatrixXd& sum,
                  std::vector<double>& in, std::vector<double>& out) {
  const std::vector<int>& at = outer.variables();
  for (std::size_t j = 0; j < at.size(); ++j) {
    in.assign(at.size(), 0);
    for (std::size_t k = 0; k < at.size(); ++k) {
      for (std::size_t i = 0; i < at.size(); ++i)
        in[i] += middle(at[i], at[k]) * outer.column(j)[k];
    }
    outer.multiply(in, out);
    for (std::size_t i = 0; i < at.size(); ++i) sum(at[i], at[j]) += scale * out[i];
  }
}

}  // namespace

struct IncompleteGroups::Scratch {
  std::vector<BlockInverse> of_row;
  BlockInverse whole;
  std::vector<int> every;
  std::vector<double> in;
  std::vector<double> out;
};

IncompleteGroups::IncompleteGroups(const MatrixXd& values, const Grouping& groups,
                                   const double* counts, const double* mass)
    : deviations_(values.cols(), values.rows()) {
  std::vector<std::vector<int>> members(*std::max_element(groups.begin(), groups.end()) + 1);
  for (int row = 0; row < values.rows(); ++row) members[groups[row]].push_back(row);
  for (const std::vector<int>& own : members) {
    if (own.empty()) continue;
    Group group{static_cast<Index>(rows_.size()), static_cast<Index>(own.size()), {}};
    for (const int row : own) {
      group.cases += counts == nullptr ? 1 : counts[row];
      group.weight += mass == nullptr ? 1 : mass[row];
    }
    group.weight /= group.cases;
    for (const int row : own)
      rows_.push_back({{}, (mass == nullptr ? 1 : mass[row]) / group.weight});
    Row* const rows = &rows_[group.first];
    for (int j = 0; j < values.cols(); ++j) {
      auto column = deviations_.row(j).segment(group.first, group.size);
      double sum = 0;
      bool lacks = false;
      for (Index k = 0; k < group.size; ++k) {
        column[k] = values(own[k], j);
        if (std::isnan(column[k])) {
          rows[k].missing.push_back(static_cast<int>(group.lacking.size()));
          column[k] = 0;
          lacks = true;
        }
        sum += rows[k].cases * column[k];
      }
      column.array() -= sum / group.cases;
      if (lacks) group.lacking.push_back(j);
    }
    count_ += group.weight * (group.cases - 1);
    groups_.push_back(std::move(group));
  }
}

/// Puts the group's conditional means into its `deviations`, and adds the rest to `sums`. All the
/// matrices here are on the columns that the group lacks.
void IncompleteGroups::fill(const Group& group, const MatrixXd& precision, double* deviations,
                            Scratch& scratch, Expectation& sums) const {
  // A lambda may not capture a structured binding before C++20.
  auto& of_row = scratch.of_row;
  auto& whole = scratch.whole;
  auto& every = scratch.every;
  auto& in = scratch.in;
  auto& out = scratch.out;
  const std::vector<int>& lacking = group.lacking;
  const auto size = static_cast<Index>(lacking.size());
  const Index variables = precision.rows();
  const Row* const rows = &rows_[group.first];
  const double cases = kWithPrior * group.cases;
  MatrixXd local(size, size);
  for (Index j = 0; j < size; ++j) {
    for (Index i = 0; i < size; ++i) local(i, j) = precision(lacking[i], lacking[j]);
  }

  // First as if the group's mean were known.
  if (static_cast<Index>(of_row.size()) < group.size) of_row.resize(group.size);
  MatrixXd conditional = MatrixXd::Zero(size, size);
  Eigen::VectorXd total = Eigen::VectorXd::Zero(size);
  double log_det = 0;
  const auto shift = [&](Index k, Eigen::VectorXd& moved) {
    of_row[k].multiply(in, out);
    for (std::size_t i = 0; i < out.size(); ++i) {
      deviations[k * variables + lacking[rows[k].missing[i]]] += out[i];
      moved[rows[k].missing[i]] += rows[k].cases * out[i];
    }
  };
  for (Index k = 0; k < group.size; ++k) {
    if (rows[k].missing.empty()) continue;
    of_row[k].take(rows[k].missing, local);
    of_row[k].add_to(conditional, rows[k].cases);
    log_det += rows[k].cases * of_row[k].log_det();
    in.clear();
    for (const int j : rows[k].missing) {
      in.push_back(-dot(&precision(0, lacking[j]), deviations + k * variables, variables));
    }
    shift(k, total);
  }
  mirror_upper(conditional);

  every.resize(size);
  std::iota(every.begin(), every.end(), 0);
  MatrixXd middle = -conditional;
  whole.take(every, local);
  whole.add_to(middle, cases);
  mirror_upper(middle);
  log_det += whole.log_det();
  whole.take(every, middle);
  log_det += whole.log_det();
  whole.add_to(middle.setZero(), 1);
  mirror_upper(middle);

  const Eigen::VectorXd pull = middle.lazyProduct(total);
  const MatrixXd half = middle.lazyProduct(conditional);
  conditional -= ((conditional + conditional.lazyProduct(half)) / cases).eval();
  for (Index k = 0; k < group.size; ++k) {
    if (rows[k].missing.empty()) continue;
    in.clear();
    for (const int j : rows[k].missing) in.push_back(pull[j]);
    shift(k, total);
    add_sandwich(of_row[k], middle, rows[k].cases, conditional, in, out);
  }
  for (Index j = 0; j < size; ++j) {
    for (Index k = 0; k < group.size; ++k)
      deviations[k * variables + lacking[j]] -= total[j] / cases;
    for (Index i = 0; i < size; ++i) {
      sums.conditional(lacking[i], lacking[j]) += group.weight * conditional(i, j);
    }
  }
  sums.log_det_missing += group.weight * log_det;
}

Expectation IncompleteGroups::expect(const NormalModel& model, Control& control) const {
  const Index size = deviations_.rows();
  Expectation sums{Eigen::VectorXd::Zero(size), {}, MatrixXd::Zero(size, size)};
  MatrixXd filled = deviations_;
  Scratch scratch;
  for (const Group& group : groups_) {
    control.check();
    if (!group.lacking.empty())
      fill(group, model.precision, &filled(0, group.first), scratch, sums);
    for (Index row = group.first; row < group.first + group.size; ++row) {
      filled.col(row) *= std::sqrt(group.weight * rows_[row].cases / count_);
    }
  }
  sums.products = gram(filled.transpose(), control);
  sums.conditional /= count_;
  mirror_upper(sums.conditional);
  sums.log_det_missing /= count_;
  return sums;
}

}  // namespace condep
