#include "core/moments/pair_size.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/linalg/cholesky.h"
#include "core/linalg/dense.h"
#include "core/linalg/kernels.h"
#include "core/support/distributions.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index kMostNeighbours = 8;
// A neighbour that leaves less variance than this, in the residual or of its own, is a copy.
constexpr double kSmallestVariance = 1e-6;

/// A variable less its regression on its neighbours, as weights that give it unit variance.
struct Residual {
  std::vector<int> variables;
  std::vector<double> weights;

  /// Sets `out` to this combination of the columns of `matrix`, each `length` values from `row`.
  void combine(const MatrixView& matrix, Index row, Index length, double* out) const {
    const double* columns[kMostNeighbours + 1];
    for (std::size_t k = 0; k < variables.size(); ++k) {
      columns[k] = matrix.data() + row + variables[k] * matrix.outerStride();
    }
    std::fill_n(out, length, 0.0);
    add_combination(out, weights.data(), columns, variables.size(), length);
  }
};

/// Forward selection, while a neighbour raises twice the log-likelihood by more than `penalty`.
Residual neighbour_residual(const MatrixXd& cor, int node, double n, double penalty) {
  // Each variable's covariance with the node and its own variance, given the neighbours so far.
  VectorXd covariance = cor.col(node);
  VectorXd variance = VectorXd::Ones(cor.rows());
  MatrixXd basis(cor.rows(), kMostNeighbours);
  Residual residual{{node}, {}};
  for (Index count = 0; count < kMostNeighbours; ++count) {
    Index best = -1;
    double gain = variance[node] * -std::expm1(-penalty / n);
    for (Index k = 0; k < cor.rows(); ++k) {
      if (variance[k] < kSmallestVariance) continue;
      const double explained = covariance[k] * covariance[k] / variance[k];
      if (explained > gain && variance[node] - explained > kSmallestVariance) {
        best = k;
        gain = explained;
      }
    }
    if (best < 0) break;
    auto direction = basis.col(count);
    direction = cor.col(best);
    for (Index k = 0; k < count; ++k) direction -= basis(best, k) * basis.col(k);
    direction /= std::sqrt(variance[best]);
    covariance -= direction[node] * direction;
    variance -= direction.cwiseAbs2();
    residual.variables.push_back(static_cast<int>(best));
  }

  std::vector<double>& weights = residual.weights;
  weights.resize(residual.variables.size());
  weights[0] = 1;
  Cholesky factor;
  factor.factor(cor.data(), cor.rows(), residual.variables);
  factor.solve(weights.data());
  const double scale = 1 / std::sqrt(weights[0]);
  for (double& weight : weights) weight *= scale;
  return residual;
}

std::vector<Residual> neighbour_residuals(const Moments& moments, Control& control) {
  const Index size = moments.cor.rows();
  const double penalty = std::log(moments.n) + 2 * std::log(size);  // as in the extended BIC
  std::vector<Residual> residuals(size);
  parallel_for(control, size, control.workers(size, 20.0 * size * size), [&](std::size_t i, int) {
    residuals[i] = neighbour_residual(moments.cor, static_cast<int>(i), moments.n, penalty);
  });
  return residuals;
}

/// `matrix` times the matrix of all residuals' weights.
MatrixXd combine_columns(const MatrixXd& matrix, const std::vector<Residual>& residuals) {
  MatrixXd combined(matrix.rows(), residuals.size());
  for (Index j = 0; j < combined.cols(); ++j) {
    residuals[j].combine(matrix, 0, matrix.rows(), combined.col(j).data());
  }
  return combined;
}

/// The covariances of the residuals, if the variables had `covariance`.
MatrixXd among_residuals(const MatrixXd& covariance, const std::vector<Residual>& residuals) {
  return combine_columns(combine_columns(covariance, residuals).transpose(), residuals);
}

/// For each pair, the sum over rows of the squared influence on the residuals' correlation `rho`.
MatrixXd influence_squares(const LatentCorrelations& latent, const std::vector<Residual>& residuals,
                           const MatrixXd& rho, Index rows, Control& control) {
  const Index size = rho.rows();
  // As many rows at a time as keep their p x p influences in cache.
  const Index batch = std::clamp<Index>((1 << 16) / (size * size) / 4 * 4, 16, 256);
  const int workers = control.workers(size, 2.0 * batch * size * size);
  MatrixXd influence = MatrixXd::Zero(batch * size, size);
  MatrixXd on_variance(batch, size);
  std::vector<MatrixXd> scratch(workers, MatrixXd(batch, size + 1));
  MatrixXd squares = MatrixXd::Zero(size, size);
  Progress progress(control, "Effective sample sizes", static_cast<double>(rows));
  for (Index first = 0; first < rows; first += batch) {
    const Index count = std::min(batch, rows - first);
    parallel_for(control, size, workers, [&](std::size_t task, int) {
      const auto j = static_cast<Index>(task);
      for (Index i = 0; i < j; ++i) {
        latent.influence(i, j, first, count, &influence(i * batch, j));
        std::copy_n(&influence(i * batch, j), count, &influence(j * batch, i));
      }
    });
    for (Index i = 0; i < size; ++i) {
      const Residual& residual = residuals[i];
      on_variance.col(i).setZero();
      for (std::size_t k = 0; k < residual.variables.size(); ++k) {
        residual.combine(influence, residual.variables[k] * batch, count, scratch[0].data());
        add_scaled(&on_variance(0, i), residual.weights[k], scratch[0].data(), count);
      }
    }
    parallel_for(control, size, workers, [&](std::size_t task, int worker) {
      const auto j = static_cast<Index>(task);
      MatrixXd& with_variables = scratch[worker];
      residuals[j].combine(influence, 0, batch * size, with_variables.data());
      auto on_pair = with_variables.col(size).head(count);
      for (Index i = 0; i < j; ++i) {
        residuals[i].combine(with_variables, 0, count, on_pair.data());
        squares(i, j) +=
            (on_pair - rho(i, j) / 2 * (on_variance.col(i) + on_variance.col(j)).head(count))
                .squaredNorm();
      }
    });
    progress.advance(count);
  }
  return squares;
}

/// How much longer the weights of each residual become when it is regressed on all the variables.
/// Coarse levels add noise to the correlations that such weights magnify, most of all when the
/// noise has brought the matrix close to singular. The allowance is set by simulation.
VectorXd noise_gain(const MatrixXd& cor, const std::vector<Residual>& residuals, Control& control) {
  VectorXd gain = VectorXd::Ones(cor.rows());
  const std::optional<Inverse> inverse = invert(cor, control);
  for (Index j = 0; inverse && j < gain.size(); ++j) {
    const std::vector<double>& weights = residuals[j].weights;
    const double dense = inverse->matrix.col(j).squaredNorm() / inverse->matrix(j, j);
    gain[j] = std::sqrt(std::max(1.0, dense / dot(weights.data(), weights.data(), weights.size())));
  }
  return gain;
}

}  // namespace

void allow_for_ranks(const MatrixXd& scores, SampleMoments& moments, Control& control) {
  // The mean of squared products is noisy; this many rows of Gaussian data are added to it.
  constexpr double kPriorRows = 10;
  const std::vector<Residual> residuals = neighbour_residuals(moments, control);
  const MatrixXd rho = among_residuals(moments.cor, residuals);
  // Spearman's correlation falls short of the latent one by an amount that is not linear in it, so
  // an absent edge has a small partial correlation. That bias counts as error too.
  const MatrixXd bias = among_residuals(
      moments.cor.unaryExpr([](double r) { return 2 * std::sin(kPi * r / 6) - r; }), residuals);

  // Ranks are bounded, so residuals are small together at both ends of the scale.
  MatrixXd squares = combine_columns(scores, residuals).cwiseAbs2();
  const bool complete = moments.sparse_pair_n.size() == 0;
  const MatrixXd together =
      complete ? MatrixXd() : gram(squares.array().isFinite().cast<double>().matrix(), control);
  squares = squares.array().isFinite().select(squares, 0);
  for (Index j = 0; j < squares.cols(); ++j) {
    const double total = squares.col(j).sum();
    if (total > 0) squares.col(j) *= (complete ? moments.n : together(j, j)) / total;
  }
  const MatrixXd products = gram(squares, control);
  for (MatrixXd* pair_n : {&moments.pair_n, &moments.sparse_pair_n}) {
    if (complete) pair_n->setConstant(rho.rows(), rho.cols(), moments.n);
    for (Index j = 0; j < rho.cols(); ++j) {
      for (Index i = 0; i < j; ++i) {
        const double rows = complete ? moments.n : together(i, j);
        const double gaussian = 1 + 2 * rho(i, j) * rho(i, j);
        const double inflation = (products(i, j) / gaussian + kPriorRows) / (rows + kPriorRows);
        double& size = (*pair_n)(i, j);
        size /= std::max(inflation, 1.0) + size * bias(i, j) * bias(i, j);
      }
    }
    mirror_upper(*pair_n);
  }
}

// Holding the other p variables fixed costs p of n complete rows. Where a pair keeps a share s of
// the information it costs fewer, as the others have gaps too. Simulations put it at p s^(1/3).
MatrixXd given_all_others(const MatrixXd& pair_n, double n) {
  constexpr double kLeastShare = 0.25;  // The expansion is no guide beyond this.
  const auto size = static_cast<double>(pair_n.rows());
  if (n <= size) return pair_n;
  return pair_n.unaryExpr([=](double rows) {
    const double left = rows - size * std::cbrt(rows / n);
    return std::max(kLeastShare * rows, left / (1 - size / n));
  });
}

void set_latent_pair_n(const LatentCorrelations& latent, SampleMoments& moments, Control& control) {
  const std::vector<Residual> residuals = neighbour_residuals(moments, control);
  const MatrixXd rho = among_residuals(moments.cor, residuals);
  MatrixXd pair_n =
      influence_squares(latent, residuals, rho, static_cast<Index>(moments.n), control);
  for (Index j = 0; j < pair_n.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      const double gaussian = std::pow(1 - rho(i, j) * rho(i, j), 2);
      const double rows = latent.rows_together(i, j);
      pair_n(i, j) = gaussian < rows * pair_n(i, j) ? gaussian / pair_n(i, j) : rows;
    }
    pair_n(j, j) = moments.n;
  }
  mirror_upper(pair_n);
  const VectorXd gain = noise_gain(moments.cor, residuals, control);
  moments.pair_n = pair_n;
  for (Index j = 0; j < pair_n.cols(); ++j) {
    const auto noise = moments.n / pair_n.col(j).array() - 1;
    moments.pair_n.col(j) = moments.n / (1 + noise * (gain.array() * gain[j]));
  }
  moments.sparse_pair_n = std::move(pair_n);
}

}  // namespace condep
