#include "core/independence/panel_bias.h"

#include <limits>
#include <utility>

#include "core/linalg/dense.h"
#include "core/linalg/eigen.h"
#include "core/moments/group_means.h"
#include "core/series/mean_bias.h"

namespace condep {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Of a category, whose cost grows with the cube of this.
constexpr std::size_t kMostIndicators = 11;
constexpr int kMostCorrections = 50;
constexpr double kSettledSlopes = 1e-4;
// Where its steps shrink more slowly than this, the correction may fall short by as much again.
// That matters once it passes a standard error, or in longer series one for so many rows of each,
// unless the correlation would still be clear by so many (bench/studies/role-tests.R).
constexpr double kSlowSteps = 0.7;
constexpr double kRowsPerError = 10;
constexpr double kClearErrors = 2;
// Terms have length 1, and may repeat each other, as a trend and its lag do.
constexpr double kPanelRidge = 1e-10;

// A number, or one level of a category.
struct PanelTerm {
  const History* history;
  double level;  // NaN for a number.
};

void add_panel_terms(const History& history, std::vector<PanelTerm>& terms) {
  const Variable& now = *history.front();
  if (now.kind() != ColumnKind::kCategory) {
    terms.push_back({&history, std::numeric_limits<double>::quiet_NaN()});
    return;
  }
  const RankedColumn& column = now.ranked();
  std::vector<std::pair<int, double>> levels;  // The commonest first.
  for (int group = 0, first = 0; group < column.groups(); first += column.group_size(group++)) {
    levels.emplace_back(-column.group_size(group), now.values()[column.order[first]]);
  }
  std::sort(levels.begin(), levels.end());
  for (std::size_t k = 0; k + 1 < levels.size() && k < kMostIndicators; ++k) {
    terms.push_back({&history, levels[k].second});
  }
}

// 0 for a row that lacks a value.
VectorXd panel_mass(const std::vector<History>& histories, const Variables& groups,
                    const Roles& roles) {
  VectorXd mass = VectorXd::Ones(static_cast<Index>(groups.front()->rows()));
  for (const double* role : {roles.counts, roles.weights}) {
    if (role != nullptr) mass.array() *= Eigen::Map<const Eigen::ArrayXd>(role, mass.size());
  }
  const auto drop_missing = [&](const Variables& variables) {
    for (const Variable* variable : variables) {
      const Eigen::Map<const VectorXd> values(variable->values(), mass.size());
      mass = values.array().isNaN().select(0, mass);
    }
  };
  std::for_each(histories.begin(), histories.end(), drop_missing);
  drop_missing(groups);
  return mass;
}

// The inner products, within groups, of the terms now and then at each lag.
MatrixXd panel_products(const std::vector<PanelTerm>& terms, const Variables& groups,
                        const VectorXd& mass, int lags, Control& control) {
  const Index rows = mass.size();
  const auto size = static_cast<Index>(terms.size());
  std::vector<Grouping> groupings;
  for (const Variable* variable : groups) {
    const Eigen::Map<const VectorXd> values(variable->values(), rows);
    groupings.push_back(grouping_of(VectorXd((mass.array() > 0).select(values, 0)).data(), rows));
  }
  MatrixXd columns(rows, size * (lags + 1));
  for (Index j = 0; j < columns.cols(); ++j) {
    control.check();
    const auto& [history, level] = terms[j % size];
    auto column = columns.col(j);
    column = Eigen::Map<const VectorXd>((*history)[j / size]->values(), rows);
    if (!std::isnan(level)) column = (column.array() == level).cast<double>();
    column = (mass.array() > 0).select(column, 0);
    remove_group_means(column.data(), groupings, mass.data(), control);
    column = (mass.array() > 0).select(column.cwiseProduct(mass.cwiseSqrt()), 0);
  }
  // A term has one scale at all lags, so that its slopes can be chained.
  for (Index j = 0; j < size; ++j) {
    const double length = columns.col(j).stableNorm();
    for (Index k = j; length > 0 && k < columns.cols(); k += size) columns.col(k) /= length;
  }
  MatrixXd products = columns.transpose().lazyProduct(columns);
  products.diagonal().array() += kPanelRidge;
  return products;
}

// Leaves in the later rows and columns what the first `count` do not explain.
MatrixXd eliminated(MatrixXd products, Index count) {
  for (Index k = 0; k < count; ++k) {
    const VectorXd pivot = products.col(k) / std::sqrt(products(k, k));
    products -= pivot.lazyProduct(pivot.transpose());
  }
  return products.bottomRightCorner(products.rows() - count, products.rows() - count);
}

// Between orthonormal contrasts of x and of y. The terms are those given, x's and then y's.
MatrixXd contrast_correlations(const MatrixXd& errors, Index x_size, Index y_size) {
  MatrixXd left = eliminated(errors, errors.rows() - x_size - y_size);
  for (Index k = 0; k < left.rows(); ++k) {
    const double length = std::sqrt(left(k, k));
    left.row(k) /= length;
    left.col(k) /= length;
    for (Index j = k + 1; j < (k < x_size ? x_size : left.rows()); ++j) {
      const double shared = left(j, k);
      left.row(j) -= shared * left.row(k);
      left.col(j) -= shared * left.col(k);
    }
  }
  return left.topRightCorner(x_size, y_size);
}

}  // namespace

PanelBias panel_bias(const std::vector<History>& histories, const Variables& groups,
                     const Roles& roles, Control& control) {
  std::vector<PanelTerm> terms;
  const auto add = [&](const History& history) {
    const std::size_t before = terms.size();
    add_panel_terms(history, terms);
    return static_cast<Index>(terms.size() - before);
  };
  std::for_each(histories.begin() + 2, histories.end(), add);
  const Index x_size = add(histories[0]);
  const Index y_size = add(histories[1]);
  const auto size = static_cast<Index>(terms.size());
  const Index earlier = size * roles.lags;
  const VectorXd mass = panel_mass(histories, groups, roles);
  const std::vector<double> shares = pair_shares(mass, roles);
  if (x_size == 0 || y_size == 0 || earlier == 0 || shares.size() < 2) return {};

  const MatrixXd products = panel_products(terms, groups, mass, roles.lags, control);
  const auto inverse = invert(MatrixXd(products.bottomRightCorner(earlier, earlier)), control);
  if (!inverse) return {};
  const MatrixXd plain_slopes =
      inverse->matrix.lazyProduct(products.bottomLeftCorner(earlier, size));
  const MatrixXd plain_errors = products.topLeftCorner(size, size) -
                                products.topRightCorner(size, earlier).lazyProduct(plain_slopes);

  // Near a random walk the equations may have no root. The steps are shortest where they come
  // closest to one.
  MatrixXd errors = plain_errors;
  MatrixXd shift = MatrixXd::Zero(earlier, size);
  MatrixXd bias = shift;
  double last_step = std::numeric_limits<double>::infinity();
  bool is_unsure = false;
  for (int round = 0; round < kMostCorrections && last_step > kSettledSlopes; ++round) {
    std::vector<LaggedEdge> edges;
    for (int to = 0; to < size; ++to) {
      for (int k = 0; k < earlier; ++k) {
        edges.push_back({static_cast<int>(k % size), to, static_cast<int>(k / size) + 1,
                         plain_slopes(k, to) + shift(k, to)});
      }
    }
    for (Index j = 0; j < size; ++j) {
      control.check();
      bias.col(j) = mean_bias(edges, errors.col(j) / (mass.sum() - shares[0]), shares, roles.lags);
    }
    const MatrixXd next = inverse->matrix.lazyProduct(bias);
    const double step = (next - shift).norm();
    is_unsure = !(step < kSlowSteps * last_step);
    if (!(step < last_step)) break;
    last_step = step;
    shift = next;
    errors = plain_errors + bias.transpose().lazyProduct(shift);
  }

  const MatrixXd plain = contrast_correlations(plain_errors, x_size, y_size);
  const MatrixXd change = plain - contrast_correlations(errors, x_size, y_size);
  const double excess = change.cwiseProduct(plain).sum() / plain.norm();
  if (!(excess > 0)) return {};  // NaN where nothing is left to correlate.
  const double error = 1 / std::sqrt(static_cast<double>((mass.array() > 0).count()));
  const double series_rows = mass.sum() / shares[0];
  const bool matters = excess > error * std::max(1.0, series_rows / kRowsPerError);
  return {excess, is_unsure && matters && plain.norm() - 2 * excess < kClearErrors * error};
}

}  // namespace condep
