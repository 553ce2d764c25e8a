#include "core/independence/basis.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/independence/strata.h"
#include "core/support/kernels.h"
#include "core/support/simd.h"

namespace condep {
namespace {

// A term with less than this share of its squared length left is collinear, as in R's lm().
constexpr double kCollinearShare = 1e-14;

void subtract_mean(Series& values) {
  const double mean = total(values) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

}  // namespace

double total(const Series& values) { return std::reduce(values.begin(), values.end()); }

double inner(const Series& a, const Series& b) { return dot(a.data(), b.data(), a.size()); }

Series scaled(const Series& values, double factor) {
  Series result(values.size());
  add_scaled(result.data(), factor, values.data(), values.size());
  return result;
}

Series times(const Series& a, const Series& b) {
  Series product(a.size());
  vectorized([out = product.data(), x = a.data(), y = b.data(), rows = a.size()](auto build)
                 CONDEP_KERNEL {
                   using Pack = typename decltype(build)::Pack;
                   std::size_t row = 0;
                   for (; row + kLanes <= rows; row += kLanes)
                     *pack_at<Pack>(out + row) = *pack_at<Pack>(x + row) * *pack_at<Pack>(y + row);
                   for (; row < rows; ++row) out[row] = x[row] * y[row];
                 });
  return product;
}

Series standardized(Series values) {
  // Shifting by a data point loses no digits. Halving, and then dividing by the largest, keeps the
  // differences and their squares in range.
  const double origin = values.front();
  double largest = 0;
  for (double& value : values) {
    value = value / 2 - origin / 2;
    largest = std::max(largest, std::abs(value));
  }
  if (largest == 0) return values;
  for (double& value : values) value /= largest;
  subtract_mean(values);
  return scaled(values, 1 / std::sqrt(inner(values, values)));
}

double as_correlation(double product) {
  constexpr double kRoundingError = 1e-14;
  return std::abs(product) < kRoundingError ? 0 : std::clamp(product, -1.0, 1.0);
}

Series rounded(Series values) {
  // Adding this rounds to steps of 1e-12: far above rounding error, and below real differences.
  constexpr double kRounder = 6144;
  for (double& value : values) value = (value + kRounder) - kRounder;
  return values;
}

bool Basis::add(Series& term, double original) {
  remove_from(term);
  const double left = inner(term, term);
  if (left <= kCollinearShare * original) return false;
  vectors_.push_back(scaled(term, 1 / std::sqrt(left)));
  return true;
}

void Basis::remove_from(Series& values) const {
  for (const Series& vector : vectors_) {
    add_scaled(values.data(), -inner(vector, values), vector.data(), values.size());
  }
}

double Basis::explained(const Series& values) const {
  double sum = 0;
  for (const Series& vector : vectors_) {
    const double coefficient = inner(vector, values);
    sum += coefficient * coefficient;
  }
  return sum;
}

LinearModel::LinearModel(std::size_t rows) : rows_(rows), stratum_sizes_{static_cast<int>(rows)} {}

LinearModel::LinearModel(const RankedColumn& strata)
    : rows_(strata.rows()), stratum_sizes_(group_sizes(strata)) {
  if (strata.groups() > 1) stratum_ = strata.group;
}

bool LinearModel::is_constant_in_strata(const RankedColumn& column) const {
  if (stratum_.empty()) return column.groups() == 1;
  std::vector<int> group_of_stratum(stratum_sizes_.size(), RankedColumn::kMissing);
  for (std::size_t row = 0; row < rows_; ++row) {
    int& seen = group_of_stratum[stratum_[row]];
    if (seen != RankedColumn::kMissing && seen != column.group[row]) return false;
    seen = column.group[row];
  }
  return true;
}

bool LinearModel::add(Series term) {
  const double original = inner(term, term);
  center(term);
  return terms_.add(term, original);
}

Series LinearModel::residuals(Series values) const {
  center(values);
  terms_.remove_from(values);
  return values;
}

void LinearModel::add_residuals(Series column, Basis& basis) const {
  const double original = inner(column, column);
  column = residuals(std::move(column));
  basis.add(column, original);
}

Basis LinearModel::residual_basis(std::vector<Series> columns) const {
  Basis basis;
  for (Series& column : columns) add_residuals(std::move(column), basis);
  return basis;
}

const Series& LinearModel::retained_noise() const {
  if (retained_noise_.empty()) {
    retained_noise_.assign(rows_, 1 - 1.0 / stratum_sizes_.front());
    for (std::size_t row = 0; row < stratum_.size(); ++row) {
      retained_noise_[row] = 1 - 1.0 / stratum_sizes_[stratum_[row]];
    }
  }
  for (; terms_counted_ < terms_.size(); ++terms_counted_) {
    const Series& term = terms_[terms_counted_];
    add_scaled(retained_noise_.data(), -1, times(term, term).data(), rows_);
  }
  return retained_noise_;
}

double LinearModel::residual_df() const {
  return static_cast<double>(rows()) - static_cast<double>(stratum_sizes_.size() + terms_.size());
}

void LinearModel::center(Series& values) const {
  if (stratum_.empty()) {
    subtract_mean(values);
    return;
  }
  std::vector<double> means(stratum_sizes_.size());
  for (std::size_t row = 0; row < rows(); ++row) means[stratum_[row]] += values[row];
  for (std::size_t stratum = 0; stratum < means.size(); ++stratum) {
    means[stratum] /= stratum_sizes_[stratum];
  }
  for (std::size_t row = 0; row < rows(); ++row) values[row] -= means[stratum_[row]];
}

}  // namespace condep
