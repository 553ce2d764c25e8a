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
/// Each variable is seen through independent `noise` of that variance, which costs rows.
Residual neighbour_residual(const MatrixXd& cor, VectorXd noise, int node, double n,
                            double penalty) {
  // Each variable's covariance with the node, its variance and its noise, given the neighbours.
  VectorXd covariance = cor.col(node);
  VectorXd variance = VectorXd::Ones(cor.rows());
  MatrixXd basis(cor.rows(), kMostNeighbours);
  Residual residual{{node}, {}};
  for (Index count = 0; count < kMostNeighbours; ++count) {
    Index best = -1;
    double most = 0;
    for (Index k = 0; k < cor.rows(); ++k) {
      const double square = covariance[k] * covariance[k];
      if (square > most * (variance[k] + noise[k]) && variance[k] > kSmallestVariance &&
          variance[node] - square / variance[k] > kSmallestVariance) {
        best = k;
        most = square / (variance[k] + noise[k]);
      }
    }
    if (-n * std::log1p(-most / (variance[node] + noise[node])) <= penalty) break;
    auto direction = basis.col(count);
    direction = cor.col(best);
    for (Index k = 0; k < count; ++k) direction -= basis(best, k) * basis.col(k);
    direction /= std::sqrt(variance[best]);
    covariance -= direction[node] * direction;
    noise += noise[best] / variance[best] * direction.cwiseAbs2();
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

std::vector<Residual> neighbour_residuals(const Moments& moments, const VectorXd& noise,
                                          Control& control) {
  const Index size = moments.cor.rows();
  const double penalty = std::log(moments.n) + 2 * std::log(size);  // as in the extended BIC
  std::vector<Residual> residuals(size);
  parallel_for(control, size, control.workers(size, 20.0 * size * size), [&](std::size_t i, int) {
    residuals[i] = neighbour_residual(moments.cor, noise, static_cast<int>(i), moments.n, penalty);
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

/// For each column, the variance of the noise that would leave as much of its normal variable as
/// its levels and its missing values do.
VectorXd noise_variances(const LatentCorrelations& latent, Index size) {
  VectorXd noise(size);
  for (Index j = 0; j < size; ++j) noise[j] = 1 / latent.reliability(j) - 1;
  return noise;
}

/// The rows' worth of information in the correlation of two noisy residuals, if they had no edge.
/// `noise` holds the covariances of the noise in the residuals, whose correlation is `rho`. Taking
/// rho times one from the other undoes its regression on the other.
double noisy_rows(const MatrixXd& noise, Index i, Index j, double rho, double n) {
  const auto variance = [&](Index a, Index b) {
    return 1 + std::max(noise(a, a) - 2 * rho * noise(i, j) + rho * rho * noise(b, b), 0.0) /
                   std::max(1 - rho * rho, kSmallestVariance);
  };
  return n / (variance(i, j) * variance(j, i));
}

}  // namespace

MatrixXd neighbour_weights(const Moments& moments, Control& control) {
  const Index size = moments.cor.rows();
  return combine_columns(MatrixXd::Identity(size, size),
                         neighbour_residuals(moments, VectorXd::Zero(size), control));
}

double first_edge_price(double n, double variables) {
  return std::log(n) + 3 * std::log(variables);
}

// EM lets every variable lean on a column that is nearly empty, and then finds no information on
// any pair. A search would not hold such a column fixed.
void raise_to_least_sizes(const MatrixXd& scores, const double* mass, SampleMoments& moments,
                          Control& control) {
  const MatrixXd together =
      gram(times_root_mass(scores.array().isFinite().cast<double>(), mass), control);
  const VectorXd noise = moments.n / together.diagonal().array() - 1;
  const std::vector<Residual> residuals = neighbour_residuals(moments, noise, control);
  const MatrixXd rho = among_residuals(moments.cor, residuals);
  const MatrixXd residual_noise = among_residuals(noise.asDiagonal(), residuals);
  for (Index j = 0; j < rho.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      const double least = std::max(noisy_rows(residual_noise, i, j, rho(i, j), moments.n), 1.0);
      moments.sparse_pair_n(i, j) =
          std::max(moments.sparse_pair_n(i, j), std::min(together(i, j), least));
    }
  }
  mirror_upper(moments.sparse_pair_n);
  moments.pair_n = moments.pair_n.cwiseMax(together.cwiseMin(1));
}

// Spearman's correlation falls short of the latent one by an amount that is not linear in it, so an
// absent edge has a small partial correlation. That bias counts as error.
void allow_for_ranks(SampleMoments& moments, Control& control) {
  // The expansion fails near collinearity. Exact biases stay under this in 99% of the models of
  // bench/studies/effective-sample-size.R.
  constexpr double kLargestBias = 0.1;
  const MatrixXd shortfall =
      moments.cor.unaryExpr([](double r) { return 2 * std::sin(kPi * r / 6) - r; });
  MatrixXd bias = among_residuals(
      shortfall, neighbour_residuals(moments, VectorXd::Zero(shortfall.rows()), control));
  mirror_upper(bias);
  bias.diagonal().setZero();
  for (MatrixXd* pair_n : {&moments.pair_n, &moments.sparse_pair_n}) {
    if (pair_n->size() == 0) pair_n->setConstant(bias.rows(), bias.cols(), moments.n);
    pair_n->array() /= 1 + pair_n->array() * bias.array().square().min(kLargestBias * kLargestBias);
  }
}

// Holding the other p variables fixed costs p of n complete rows. Where a pair keeps a share s of
// the information it costs fewer, as the others have gaps too. That is taken as p s^(1/3), which
// keeps the level in bench/studies/effective-sample-size.R where p s does not.
MatrixXd given_all_others(const MatrixXd& pair_n, double n) {
  constexpr double kLeastShare =
      0.25;  // The expansion reaches zero, which the information does not.
  const auto size = static_cast<double>(pair_n.rows());
  if (n <= size) return pair_n;
  return pair_n.unaryExpr([=](double rows) {
    const double left = rows - size * std::cbrt(rows / n);
    return std::max(kLeastShare * rows, left / (1 - size / n));
  });
}

void set_latent_pair_n(const LatentCorrelations& latent, SampleMoments& moments, Control& control) {
  const Index size = moments.cor.rows();
  const VectorXd noise = noise_variances(latent, size);
  const std::vector<Residual> residuals = neighbour_residuals(moments, noise, control);
  const MatrixXd rho = among_residuals(moments.cor, residuals);
  const MatrixXd residual_noise = among_residuals(noise.asDiagonal(), residuals);
  MatrixXd& pair_n = moments.sparse_pair_n;
  pair_n = influence_squares(latent, residuals, rho, static_cast<Index>(latent.rows()), control);
  for (Index j = 0; j < size; ++j) {
    for (Index i = 0; i < j; ++i) {
      const double gaussian = std::pow(1 - rho(i, j) * rho(i, j), 2);
      const double rows = latent.rows_together(i, j);
      const double estimated = pair_n(i, j) > 0 ? gaussian / pair_n(i, j) : rows;
      // One odd row, or a matrix that is nearly singular, can ruin that estimate.
      const double least = noisy_rows(residual_noise, i, j, rho(i, j), moments.n);
      pair_n(i, j) = std::min(rows, std::max({estimated, least, 1.0}));
    }
  }
  mirror_upper(pair_n);

  // A regression on all the variables has larger weights, which magnify the noise. The estimated
  // weights overstate that, hence a power below 1, set by bench/studies/effective-sample-size.R.
  constexpr double kMagnifyingPower = 0.75;
  VectorXd gain = VectorXd::Ones(size);
  const std::optional<Inverse> inverse = invert(moments.cor, control);
  for (Index j = 0; inverse && j < size; ++j) {
    const double dense = 1 + inverse->matrix.col(j).cwiseAbs2().dot(noise) / inverse->matrix(j, j);
    gain[j] = std::pow(std::max(dense / (1 + residual_noise(j, j)), 1.0), kMagnifyingPower);
  }
  moments.pair_n = pair_n.cwiseQuotient(gain * gain.transpose()).cwiseMax(pair_n.cwiseMin(1));
  pair_n.diagonal().setConstant(moments.n);
  moments.pair_n.diagonal().setConstant(moments.n);
}

}  // namespace condep
