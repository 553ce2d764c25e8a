#include "core/moments/design.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "core/data/role_variance.h"
#include "core/linalg/block_inverse.h"
#include "core/linalg/dense.h"
#include "core/linalg/kernels.h"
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
// With so many clusters or cases for each variable, holding all of them fixed costs next to
// nothing.
constexpr double kAmpleUnits = 20;
// With fewer degrees of freedom t has no finite variance.
constexpr double kFewestDesignDf = 3;

/// Sets each missing z-score to its conditional mean, at which it adds nothing to any estimate.
/// `z` has a column for each observation.
void fill_missing(MatrixXd& z, const MatrixXd& cor, Control& control) {
  const MatrixXd ridge = kFillRidge * MatrixXd::Identity(cor.rows(), cor.rows());
  const MatrixXd precision = invert(cor + ridge, control).value().matrix;
  BlockInverse block;
  std::vector<int> missing;
  std::vector<double> pull;
  std::vector<double> shift;
  for (Index row = 0; row < z.cols(); ++row) {
    missing.clear();
    for (int j = 0; j < z.rows(); ++j) {
      if (std::isnan(z(j, row))) missing.push_back(j), z(j, row) = 0;
    }
    if (missing.empty()) continue;
    control.check();
    block.take(missing, precision);
    pull.clear();
    for (const int j : missing) pull.push_back(z.col(row).dot(precision.col(j)));
    block.multiply(pull, shift);
    for (std::size_t k = 0; k < missing.size(); ++k) z(missing[k], row) = -shift[k];
  }
}

/// The sandwich variances of the correlations among residuals.
class Sandwich {
 public:
  /// Unless the correlations are `plain`, Pearson's of the table, those of the table stand in.
  Sandwich(const Table& table, const double* mass, const SampleMoments& moments, bool plain,
           Control& control)
      : table_(table),
        columns_(moments.columns),
        order_(order_by_cluster()),
        mass_(table.rows),
        weight_(table.rows),
        cor_(moments.cor),
        plain_(plain),
        control_(control) {
    const Roles& roles = table.roles;
    for (Index k = 0; k < mass_.size(); ++k) {
      mass_[k] = mass == nullptr ? 1 : mass[order_[k]];
      weight_[k] = mass_[k] / (roles.counts == nullptr ? 1 : roles.counts[order_[k]]);
    }
    cases_ = mass_.sum();
    mean_mass_ = cases_ / RoleVariance(roles, table.rows).units();
    variance_ = VectorXd::Constant(cor_.rows(), (cases_ - 1) / cases_);
    if (plain) return;
    filled_.resize(cor_.rows(), mass_.size());
    for_each_slab(
        [&](Index first, Index rows) { filled_.middleCols(first, rows) = z_scores(first, rows); });
    fill_missing(filled_, cor_, control);
    filled_.colwise() -= (filled_.lazyProduct(mass_.matrix()) / cases_).eval();
    cor_.setZero();
    for_each_slab([&](Index first, Index rows) {
      add_upper_gram(times_root_mass(filled_.middleCols(first, rows).transpose(), &mass_[first]),
                     cor_, control);
    });
    mirror_upper(cor_);
    variance_ = cor_.diagonal() / cases_;
    scale_to_correlation(cor_);
  }

  const MatrixXd& cor() const { return cor_; }

  /// For each pair, the independent rows, beyond those spent, that would tell as much. The columns
  /// of `weights` turn the variables into residuals, each given about `predictors` others.
  MatrixXd effective_rows(MatrixXd weights, double predictors) const {
    MatrixXd rho = symmetric_product(weights, cross_product(cor_, weights, control_), control_);
    weights.array().rowwise() *= rho.diagonal().array().rsqrt().transpose();
    weights.array().colwise() *= variance_.array().rsqrt();
    scale_to_correlation(rho);
    const auto size = static_cast<double>(cor_.rows());
    // For a unit whose mean residuals have this squared length. See the header.
    const auto inflation = [&](double mass, double length) {
      const double leverage =
          std::min(mass / cases_ * (1 + predictors * length / size), kMostLeverage);
      const double returned = std::min(length / size, 1.0) * std::min(mean_mass_ / mass, 1.0);
      return 1 / ((1 - leverage) * (1 - leverage * (1 - returned)));
    };
    const auto of_cases = [&](Index row, double length) {
      return mass_[row] * weight_[row] * inflation(weight_[row], length);
    };
    const MatrixXd variance = ends_.empty() ? row_squares(weights, rho, of_cases)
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
  /// The rows, sorted by cluster. Sets `ends_`.
  std::vector<int> order_by_cluster() {
    std::vector<int> order(table_.rows);
    std::iota(order.begin(), order.end(), 0);
    const int* cluster = table_.roles.cluster;
    if (cluster == nullptr) return order;
    const auto rows = static_cast<int>(table_.rows);
    ends_.resize(*std::max_element(cluster, cluster + rows) + 2);
    for (int row = 0; row < rows; ++row) ++ends_[cluster[row] + 1];
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    for (int row = 0; row < rows; ++row) order[ends_[cluster[row]]++] = row;
    return order;
  }

  /// A column for each of some rows of the table.
  MatrixXd z_scores(Index first, Index rows) const {
    MatrixXd z(cor_.rows(), rows);
    for (Index j = 0; j < z.rows(); ++j) {
      const double* values = table_.columns[j];
      const double mean = columns_[j].mean;
      const double scale = 1 / columns_[j].sd;
      for (Index k = 0; k < rows; ++k) z(j, k) = (values[order_[first + k]] - mean) * scale;
    }
    return z;
  }

  /// The same as they enter the estimate. Only a table that is not plain is copied whole.
  MatrixXd slab(Index first, Index rows) const {
    return plain_ ? z_scores(first, rows) : MatrixXd(filled_.middleCols(first, rows));
  }

  template <class Visit>
  void for_each_slab(const Visit& visit) const {
    for (Index first = 0; first < mass_.size(); first += kDesignSlabRows) {
      control_.check();
      visit(first, std::min(kDesignSlabRows, mass_.size() - first));
    }
  }

  /// The sum of factor(row, squared length of its residuals) u^2, from sums of fourth powers.
  template <class Factor>
  MatrixXd row_squares(const MatrixXd& weights, const MatrixXd& rho, const Factor& factor) const {
    MatrixXd even = MatrixXd::Zero(rho.rows(), rho.rows());
    MatrixXd odd = even;
    for_each_slab([&](Index first, Index rows) {
      const MatrixXd residuals = cross_product(slab(first, rows), weights, control_);
      ArrayXd root = ArrayXd::Zero(rows);
      for (Index j = 0; j < residuals.cols(); ++j) root += residuals.col(j).array().square();
      for (Index k = 0; k < rows; ++k) root[k] = factor(first + k, root[k]);
      root = root.sqrt();
      MatrixXd squares = residuals.array().square().colwise() * root;
      add_upper_gram(squares, even, control_);
      squares.array() *= residuals.array().colwise() * root;
      odd += cross_product(squares, residuals, control_);
    });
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
    MatrixXd sum = MatrixXd::Zero(size, size);
    MatrixXd products = sum;
    VectorXd total = VectorXd::Zero(size);
    double mass = 0;
    std::vector<const double*> own(kDesignSlabRows);
    std::vector<double> scales(kDesignSlabRows);
    auto end = ends_.begin();
    for_each_slab([&](Index first, Index rows) {
      const MatrixXd residuals = cross_product(weights, slab(first, rows), control_);
      for (Index start = first, count = 0; start < first + rows; start += count) {
        while (*end <= start) ++end;
        count = std::min(*end, first + rows) - start;
        for (Index k = 0; k < count; ++k) own[k] = &residuals(0, start - first + k);
        add_combination(total.data(), &mass_[start], own.data(), count, size);
        mass += mass_.segment(start, count).sum();
        for (Index j = 0; j < size; ++j) {
          for (Index k = 0; k < count; ++k) scales[k] = mass_[start + k] * own[k][j];
          add_combination(&products(0, j), scales.data(), own.data(), count, j + 1);
        }
        if (start + count < *end) continue;
        control_.check();
        const double factor = inflation(mass, total.squaredNorm() / (mass * mass));
        const VectorXd& half = total = products.diagonal() / 2;
        for (Index j = 0; j < size; ++j) {
          const auto on_pairs = products.col(j).head(j).array() -
                                rho.col(j).head(j).array() * (half.head(j).array() + half[j]);
          sum.col(j).head(j).array() += factor * on_pairs.square();
          products.col(j).head(j + 1).setZero();
        }
        total.setZero();
        mass = 0;
      }
    });
    mirror_upper(sum);
    return sum;
  }

  const Table& table_;
  const std::vector<ColumnSummary>& columns_;
  // All of these are in the order of the clusters.
  std::vector<Index> ends_;  ///< of the clusters, some of them empty
  std::vector<int> order_;
  MatrixXd filled_;  ///< a column for each row; empty if plain
  ArrayXd mass_;
  ArrayXd weight_;  ///< the mass of one of the row's cases

  double cases_;
  double mean_mass_;   ///< of a cluster or case
  VectorXd variance_;  ///< of each variable in a slab
  MatrixXd cor_;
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

  const std::optional<Inverse> inverse =
      n > variables ? invert(sandwich.cor(), control) : std::nullopt;
  MatrixXd sparse;
  if (inverse) sparse = kept * sandwich.effective_rows(inverse->matrix, variables - 1);
  sparse = sparse.cwiseMax(1);
  MatrixXd dense = (n / (n - variables) * sparse).cwiseMin(kMostGain * n);
  if (!inverse || df < kAmpleUnits * variables) {
    // Neighbours that chance alone offers would take away variance between the clusters.
    const double typical = inverse ? 1 / dense.cwiseInverse().mean() : df + 1;
    const MatrixXd weights =
        neighbour_weights({sandwich.cor(), std::max(typical, 2.0), {}}, control);
    const double predictors = static_cast<double>((weights.array() != 0).count()) / variables;
    sparse = (kept * sandwich.effective_rows(weights, predictors)).cwiseMax(1);
    // So can many predictors, but the tests of a graph have fewer.
    dense *= std::min(1 / (typical * sparse.cwiseInverse().mean()), 1.0);
  }
  combine(moments.pair_n, inverse ? dense : MatrixXd(sparse.cwiseMin(n)));
  const double price = first_edge_price(n, variables);
  combine(moments.sparse_pair_n, sparse.unaryExpr([&](double rows) {
    return std::min(rows_at_price(rows, df, price), n);
  }));
}

}  // namespace condep
