#include "core/causal/propensity.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/linalg/cholesky.h"
#include "core/linalg/dense.h"

namespace condep {
namespace {

// Where the terms tell the events apart, the log odds grow without end. These bounds keep the
// weights above 0, and the chances have settled long before.
constexpr int kMostSteps = 15;
constexpr double kMostLogOdds = 15;
// The root mean square change that a step makes in the chances, over the rarer share. The step
// after it would be about the square of that.
constexpr double kSettled = 3e-4;
// Lets terms be collinear.
constexpr double kRidge = 1e-9;

// The fitted values of the weighted regression of `working` on the strata and the terms. The normal
// equations need no copy of the terms, and Newton's next step makes up for their rounding error.
Series fitted_step(const ConfoundingTerms& design, const Series& working, const Series& weights,
                   Control& control) {
  constexpr std::size_t kBlockRows = 512;
  const std::size_t rows = working.size();
  const std::vector<int>& strata = design.strata;
  const auto count = static_cast<Eigen::Index>(design.terms.size());
  const auto column = [&](Eigen::Index j) {
    return j < count ? design.terms.data()[j] : working.data();
  };
  const int groups = *std::max_element(strata.begin(), strata.end()) + 1;
  const auto sums_of = [&](const double* values, double* sums) {
    if (groups == 1) {
      sums[0] = dot(weights.data(), values, rows);
    } else {
      for (std::size_t row = 0; row < rows; ++row) sums[strata[row]] += weights[row] * values[row];
    }
  };
  Series sizes(groups);
  sums_of(Series(rows, 1).data(), sizes.data());
  Eigen::MatrixXd means = Eigen::MatrixXd::Zero(groups, count + 1);
  for (Eigen::Index j = 0; j <= count; ++j) {
    control.check();
    sums_of(column(j), means.col(j).data());
    for (int k = 0; k < groups; ++k) means(k, j) /= sizes[k];
  }

  Eigen::MatrixXd products = Eigen::MatrixXd::Zero(count + 1, count + 1);
  Eigen::MatrixXd block(kBlockRows, count + 1);
  Series roots(kBlockRows);
  for (std::size_t first = 0; first < rows; first += kBlockRows) {
    control.check();
    const std::size_t length = std::min(kBlockRows, rows - first);
    for (std::size_t i = 0; i < length; ++i) roots[i] = std::sqrt(weights[first + i]);
    for (Eigen::Index j = 0; j <= count; ++j) {
      const double* values = column(j) + first;
      const double* mean = means.col(j).data();
      double* out = block.col(j).data();
      for (std::size_t i = 0; i < length; ++i) {
        out[i] = roots[i] * (values[i] - mean[strata[first + i]]);
      }
    }
    const Columns part{block.data(), static_cast<std::size_t>(count + 1), kBlockRows};
    cross_products(part, part, length, products.data(), part.count, true);
  }
  mirror_upper(products);
  for (Eigen::Index j = 0; j <= count; ++j) {
    if (!(products(j, j) > 0)) products(j, j) = 1;
  }
  const Eigen::VectorXd lengths = products.diagonal().cwiseSqrt();
  scale_to_correlation(products);
  products.diagonal().array() += kRidge;

  Series slopes(products.col(count).data(), products.col(count).data() + count);
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  Cholesky factor;
  if (count > 0 && factor.factor(products.data(), products.rows(), indices, 0)) {
    factor.solve(slopes.data());
  } else {
    std::fill(slopes.begin(), slopes.end(), 0);
  }
  for (Eigen::Index j = 0; j < count; ++j) {
    slopes[j] *= lengths[count] / lengths[j];
    means.col(count) -= slopes[j] * means.col(j);
  }
  Series fitted = new_series(rows);
  for (std::size_t row = 0; row < rows; ++row) fitted[row] = means(strata[row], count);
  add_combination(fitted.data(), slopes.data(), design.terms.data(), slopes.size(), rows);
  return fitted;
}

}  // namespace

// Newton's method. A step that overshoots is halved.
Series fitted_chances(const ConfoundingTerms& terms, const Series& event,
                      const EffectSample& sample, Control& control) {
  const std::size_t rows = event.size();
  const double share = sample.mean(event);
  Series log_odds(rows, std::log(share / (1 - share)));
  Series chances(rows, share);
  Series weights = new_series(rows);
  Series working = new_series(rows);
  Series next = new_series(rows);
  for (int step = 0; step < kMostSteps; ++step) {
    for (std::size_t row = 0; row < rows; ++row) {
      const double variance = chances[row] * (1 - chances[row]);
      weights[row] = variance * sample.roles().mass(row);
      working[row] = (event[row] - chances[row]) / variance;
    }
    const Series move = fitted_step(terms, working, weights, control);
    // The likelihood is concave along the step, so its slope at the end shows an overshoot.
    const double first_slope = inner(times(move, weights), working);
    double change = 0;
    double length = 2;
    for (bool overshoots = true; overshoots && length > 0.01;) {
      control.check();
      length /= 2;
      double slope = change = 0;
      for (std::size_t row = 0; row < rows; ++row) {
        const double moved = log_odds[row] + length * move[row];
        next[row] = 1 / (1 + std::exp(-std::clamp(moved, -kMostLogOdds, kMostLogOdds)));
        const double mass = sample.roles().mass(row);
        slope += mass * move[row] * (event[row] - next[row]);
        change += mass * (next[row] - chances[row]) * (next[row] - chances[row]);
      }
      overshoots = slope < -first_slope / 2;
    }
    add_scaled(log_odds.data(), length, move.data(), rows);
    chances.swap(next);
    if (std::sqrt(change / sample.roles().total_mass()) < kSettled * std::min(share, 1 - share)) {
      break;
    }
  }
  return chances;
}

}  // namespace condep
