#include "core/moments/design.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/data/role_variance.h"
#include "core/linalg/block_inverse.h"
#include "core/linalg/dense.h"
#include "core/moments/pair_size.h"

namespace condep {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index kDesignSlabRows = 504;
// Leverages are approximate, and could reach 1.
constexpr double kMostLeverage = 0.75;
// Two rare events that never meet have next to no sandwich variance.
constexpr double kMostGain = 2;
// Keeps a matrix invertible that only predicts missing values.
constexpr double kFillRidge = 0.02;
// With fewer degrees of freedom t has no finite variance.
constexpr double kFewestDesignDf = 3;

/// Sets each missing z-score to its conditional mean, at which it adds nothing to any estimate.
void fill_missing(MatrixXd& z, const MatrixXd& cor, Control& control) {
  const MatrixXd ridge = kFillRidge * MatrixXd::Identity(cor.rows(), cor.rows());
  const MatrixXd precision = invert(cor + ridge, control).value().matrix;
  BlockInverse block;
  std::vector<int> missing;
  std::vector<double> pull;
  std::vector<double> shift;
  for (Index row = 0; row < z.rows(); ++row) {
    missing.clear();
    for (int j = 0; j < z.cols(); ++j) {
      if (std::isnan(z(row, j))) missing.push_back(j), z(row, j) = 0;
    }
    if (missing.empty()) continue;
    control.check();
    block.take(missing, precision);
    pull.clear();
    for (const int j : block.variables()) pull.push_back(z.row(row).dot(precision.col(j)));
    block.multiply(pull, shift);
    for (std::size_t k = 0; k < block.size(); ++k) z(row, block.variables()[k]) = -shift[k];
  }
}

/// The sandwich variances of the correlations among residuals.
class Sandwich {
 public:
  /// Unless the correlations are `plain`, Pearson's of the table, those of the table stand in.
  Sandwich(const Table& table, const double* mass, const SampleMoments& moments, bool plain,
           Control& control)
      : roles_(table.roles),
        z_(table.rows, table.columns.size()),
        mass_(ArrayXd::Ones(table.rows)),
        cor_(moments.cor),
        plain_(plain),
        control_(control) {
    if (mass != nullptr) mass_ = Eigen::Map<const ArrayXd>(mass, z_.rows());
    cases_ = mass_.sum();
    mean_mass_ = cases_ / RoleVariance(roles_, table.rows).units();
    standardize(table, moments.columns, 0, z_, control);
    if (!plain) fill_missing(z_, cor_, control);
    for (Index j = 0; j < z_.cols(); ++j) {
      auto column = z_.col(j).array();
      if (!plain) column -= (column * mass_).sum() / cases_;
      column *= std::sqrt(cases_ / (column.square() * mass_).sum());
    }
    if (!plain) cor_ = gram(times_root_mass(z_, mass), control) / cases_;
    for (Index row = 0; roles_.cluster != nullptr && row < z_.rows(); ++row) {
      const auto code = static_cast<std::size_t>(roles_.cluster[row]);
      if (code >= members_.size()) members_.resize(code + 1);
      members_[code].push_back(static_cast<int>(row));
    }
  }

  const MatrixXd& cor() const { return cor_; }

  /// For each pair, the independent rows, beyond those spent, that would tell as much. The columns
  /// of `weights` turn the variables into residuals, each given about `predictors` others.
  MatrixXd effective_rows(MatrixXd weights, double predictors) const {
    MatrixXd rho = symmetric_product(weights, cross_product(cor_, weights, control_), control_);
    weights *= rho.diagonal().cwiseSqrt().cwiseInverse().asDiagonal();
    scale_to_correlation(rho);
    const auto size = static_cast<double>(z_.cols());
    // For a unit whose mean residuals have this squared length. See the header.
    const auto inflation = [&](double mass, double length) {
      const double leverage =
          std::min(mass / cases_ * (1 + predictors * length / size), kMostLeverage);
      const double returned = std::min(length / size, 1.0) * std::min(mean_mass_ / mass, 1.0);
      return 1 / ((1 - leverage) * (1 - leverage * (1 - returned)));
    };
    const MatrixXd variance =
        members_.empty() ? row_squares(weights, rho,
                                       [&](Index row, double length) {
                                         const double weight = mass_[row] / count(row);
                                         return mass_[row] * weight * inflation(weight, length);
                                       })
                         : cluster_squares(weights, rho, inflation);
    const MatrixXd independent =
        plain_ ? MatrixXd(cases_ * (1 - rho.array().square()).square())
               : row_squares(weights, rho, [&](Index row, double) { return mass_[row]; });
    MatrixXd rows =
        (variance.array() > 0).select(cases_ * independent.cwiseQuotient(variance), cases_);
    rows.diagonal().setConstant(cases_);
    return rows;
  }

 private:
  double count(Index row) const { return roles_.counts == nullptr ? 1 : roles_.counts[row]; }

  /// The sum of factor(row, squared length of its residuals) u^2, from sums of fourth powers.
  template <class Factor>
  MatrixXd row_squares(const MatrixXd& weights, const MatrixXd& rho, const Factor& factor) const {
    MatrixXd even = MatrixXd::Zero(rho.rows(), rho.rows());
    MatrixXd odd = even;
    for (Index first = 0; first < z_.rows(); first += kDesignSlabRows) {
      const Index rows = std::min(kDesignSlabRows, z_.rows() - first);
      const MatrixXd residuals =
          cross_product(z_.middleRows(first, rows).transpose(), weights, control_);
      MatrixXd squares = residuals.cwiseAbs2();
      ArrayXd root = squares.rowwise().sum();
      for (Index k = 0; k < rows; ++k) root[k] = std::sqrt(factor(first + k, root[k]));
      squares.array().colwise() *= root;
      add_upper_gram(squares, even, control_);
      squares.array() *= residuals.array().colwise() * root;
      odd += cross_product(squares, residuals, control_);
    }
    mirror_upper(even);
    const MatrixXd fourth = even.diagonal().replicate(1, even.rows());
    const auto r = rho.array();
    return even.array() * (1 + r.square() / 2) - r * (odd + odd.transpose()).array() +
           r.square() / 4 * (fourth + fourth.transpose()).array();
  }

  template <class Inflation>
  MatrixXd cluster_squares(const MatrixXd& weights, const MatrixXd& rho,
                           const Inflation& inflation) const {
    const Index size = rho.rows();
    std::vector<int> order;
    for (const std::vector<int>& rows : members_)
      order.insert(order.end(), rows.begin(), rows.end());
    MatrixXd sum = MatrixXd::Zero(size, size);
    MatrixXd products = sum;
    VectorXd total = VectorXd::Zero(size);
    double mass = 0;
    for (Index first = 0; first < z_.rows(); first += kDesignSlabRows) {
      const Index rows = std::min(kDesignSlabRows, z_.rows() - first);
      const int* at = order.data() + first;
      VectorXd root(rows);
      for (Index k = 0; k < rows; ++k) root[k] = std::sqrt(mass_[at[k]]);
      MatrixXd slab(size, rows);
      for (Index j = 0; j < size; ++j) {
        for (Index k = 0; k < rows; ++k) slab(j, k) = root[k] * z_(at[k], j);
      }
      const MatrixXd residuals = cross_product(slab, weights, control_);
      for (Index start = 0, end = 0; start < rows; start = end) {
        const int code = roles_.cluster[at[start]];
        while (end < rows && roles_.cluster[at[end]] == code) ++end;
        const auto own = residuals.middleRows(start, end - start);
        add_upper_gram(own, products, control_);
        for (Index j = 0; j < size; ++j)
          total[j] += own.col(j).dot(root.segment(start, end - start));
        mass += root.segment(start, end - start).squaredNorm();
        if (at[end - 1] != members_[code].back()) continue;
        const double factor = inflation(mass, total.squaredNorm() / (mass * mass));
        total = products.diagonal() / 2;
        for (Index j = 1; j < size; ++j) {
          sum.col(j).head(j).array() +=
              factor * (products.col(j).head(j).array() -
                        rho.col(j).head(j).array() * (total.head(j).array() + total[j]))
                           .square();
        }
        products.setZero();
        total.setZero();
        mass = 0;
      }
    }
    mirror_upper(sum);
    return sum;
  }

  Roles roles_;
  MatrixXd z_;
  ArrayXd mass_;
  double cases_;
  double mean_mass_;  ///< of a cluster or case
  MatrixXd cor_;
  std::vector<std::vector<int>> members_;  ///< the rows of each cluster
  bool plain_;
  Control& control_;
};

/// The rows at which a score's statistic, -rows log(1 - r^2), reaches `price` just when the t
/// statistic of `effective` rows is as unlikely (Peizer and Pratt 1968).
double rows_at_price(double effective, double df, double price) {
  const double t_squared = df * std::expm1(price / (df - 0.5));
  return price / std::log1p(t_squared / effective);
}

}  // namespace

void allow_for_design(const Table& table, const double* mass, double crossing,
                      SampleMoments& moments, Control& control) {
  const Index size = moments.cor.rows();
  const auto variables = static_cast<double>(size);
  const double n = moments.n;
  const bool plain = moments.ordinal.empty() && all_complete(moments.columns);
  const RoleVariance units(table.roles, table.rows);
  const double df = moments.design_df = std::max(units.df(), kFewestDesignDf);
  const double kept = 1 - crossing / units.cases();
  const Sandwich sandwich(table, mass, moments, plain, control);

  // Each of `sizes` allows for the missing values, ranks and tails of `n` independent rows. The
  // first scale the variance, and the others add to it.
  const auto combine = [&](MatrixXd& sizes, const MatrixXd& rows) {
    if (sizes.size() == 0) sizes.setConstant(size, size, n);
    if (plain) {
      sizes = (rows.array().inverse() + sizes.array().inverse() - 1 / n).inverse();
    } else {
      sizes.array() *= rows.array() / n;
    }
    sizes.diagonal().setConstant(n);
  };

  MatrixXd dense;
  const std::optional<Inverse> inverse =
      n > variables ? invert(sandwich.cor(), control) : std::nullopt;
  if (inverse) {
    dense = kept * n / (n - variables) * sandwich.effective_rows(inverse->matrix, variables - 1);
    dense = dense.cwiseMax(1).cwiseMin(kMostGain * n);
  }
  // Neighbours that chance alone offers would take away variance between the clusters.
  const double typical = inverse ? 1 / dense.cwiseInverse().mean() : df + 1;
  const MatrixXd weights = neighbour_weights({sandwich.cor(), std::max(typical, 2.0), {}}, control);
  const double neighbours = static_cast<double>((weights.array() != 0).count()) / variables - 1;
  const MatrixXd sparse = (kept * sandwich.effective_rows(weights, neighbours + 1)).cwiseMax(1);
  // Many predictors can take up the spread between few clusters. A graph's tests have fewer.
  if (inverse) dense *= std::min(1 / (typical * sparse.cwiseInverse().mean()), 1.0);
  combine(moments.pair_n, inverse ? dense : MatrixXd(sparse.cwiseMin(n)));
  const double price = first_edge_price(n, variables);
  combine(moments.sparse_pair_n, sparse.unaryExpr([&](double rows) {
    return std::min(rows_at_price(rows, df, price), n);
  }));
}

}  // namespace condep
