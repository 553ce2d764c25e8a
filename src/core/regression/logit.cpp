#include "core/regression/logit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/linalg/cholesky.h"
#include "core/linalg/dense.h"
#include "core/linalg/kernels.h"
#include "core/support/failure.h"
#include "core/support/simd.h"

namespace condep {
namespace {

// A standard deviation of 2.5 for each cell's term, which is 5 for a log odds ratio.
constexpr double kSlopePrecision = 1 / (2.5 * 2.5);
// This matters only to a level that no row has.
constexpr double kInterceptPrecision = 1e-4;
// Newton's last step is taken unchecked once it promises less deviance than this,
constexpr double kSettledDeviance = 1e-2;
// or than this share of a likelihood ratio,
constexpr double kSettledRatio = 1e-2;
// or than this share of the deviance, which rounding hides.
constexpr double kLogitRounding = 1e-11;
constexpr int kMostLogitSteps = 500;
constexpr double kLargestExponent = 500;
constexpr std::size_t kLogitRowsPerCheck = 256;

// One row's nonzero regressors and its probabilities.
struct LogitRow {
  explicit LogitRow(const LogitModel& of)
      : model(of),
        width(total_width(of.regressors)),
        places(of.regressors.size()),
        values(of.regressors.size()),
        chances(of.levels) {}

  // Returns the log probability of the row's own level.
  double load(std::size_t row, const double* coefficients) {
    int start = 0;
    for (std::size_t t = 0; t < places.size(); ++t) {
      const Regressor& regressor = model.regressors[t];
      places[t] = regressor.values != nullptr ? start : start + regressor.codes[row];
      values[t] = regressor.values != nullptr ? regressor.values[row] : 1;
      start += regressor.width;
    }
    const int slopes = model.slopes();
    for (int k = 0; k < slopes; ++k) {
      double sum = 0;
      for (std::size_t t = 0; t < places.size(); ++t) {
        sum += values[t] * coefficients[places[t] * slopes + k];
      }
      chances[k + 1] = sum;
    }
    if (model.scores != nullptr) {
      const double line = chances[1];
      for (int k = 1; k < model.levels; ++k) {
        chances[k] = (model.scores[k] - model.scores[0]) * line;
      }
      for (int k = 0; k < model.thresholds(); ++k) chances[k + 1] += coefficients[width + k];
    }
    chances[0] = 0;
    double largest = 0;
    for (const double exponent : chances) largest = std::max(largest, exponent);
    const double shift = largest > kLargestExponent ? largest : 0;
    const double own = chances[model.codes[row]] - shift;
    double total = chances[0] = shift == 0 ? 1 : std::exp(-shift);
    for (int k = 1; k < model.levels; ++k) total += chances[k] = std::exp(chances[k] - shift);
    const double inverse = 1 / total;
    for (double& chance : chances) chance *= inverse;
    return own - std::log(total);
  }

  const LogitModel& model;
  int width;
  std::vector<int> places;
  std::vector<double> values;
  std::vector<double> chances;
};

// The place of row i >= column j in a packed triangle.
int triangle(int i, int j) { return i * (i + 1) / 2 + j; }

// y += scale * x, in whole packs up to and past `last`.
template <class Pack>
CONDEP_INLINE void add_packs(double* y, double scale, const double* x, int last) {
  for (int i = 0; i <= last; i += kLanes) *pack_at<Pack>(y + i) += scale * *pack_at<Pack>(x + i);
}

// The log posterior, its gradient, and the lower triangle of minus its Hessian.
class LogitSurface {
 public:
  LogitSurface(const LogitModel& model, const std::vector<WeightedRow>& rows)
      : model_(model),
        rows_(rows),
        row_(model),
        slopes_(model.slopes()),
        stride_(((model.scores == nullptr ? triangle(slopes_, 0) : row_.width) + kLanes - 1) /
                kLanes * kLanes),
        size_(row_.width * slopes_ + model.thresholds()) {}

  double evaluate(const std::vector<double>& coefficients, Control& control) {
    gradient.assign(size_, 0);
    information.setZero(size_, size_);
    const std::size_t lines = model_.scores == nullptr ? triangle(row_.width, 0) : size_;
    sums_.assign(lines * stride_, 0);
    std::vector<double> scratch(stride_);
    double log_likelihood = 0;
    vectorized([&](auto build) CONDEP_KERNEL {
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        if (i % kLogitRowsPerCheck == 0) control.check();
        const WeightedRow at = rows_[i];
        log_likelihood += at.weight * row_.load(at.row, coefficients.data());
        if (model_.scores == nullptr) {
          add_unordered<typename decltype(build)::Pack>(at, scratch.data());
        } else {
          add_scored<typename decltype(build)::Pack>(at, scratch.data());
        }
      }
    });
    unpack();
    return log_likelihood + add_prior(coefficients);
  }

  std::vector<double> gradient;
  Eigen::MatrixXd information;

 private:
  // A line of the sums is for two columns, and has the triangle of the levels' covariances.
  template <class Pack>
  CONDEP_INLINE void add_unordered(WeightedRow at, double* covariance) {
    const double* chance = row_.chances.data() + 1;
    const int* place = row_.places.data();
    const double* x = row_.values.data();
    const int count = static_cast<int>(row_.places.size());
    const int own = model_.codes[at.row] - 1;
    for (int k = 0; k < slopes_; ++k) {
      const double expected = at.weight * chance[k];
      const double residual = (k == own ? at.weight : 0) - expected;
      for (int t = 0; t < count; ++t) gradient[place[t] * slopes_ + k] += residual * x[t];
      for (int l = 0; l <= k; ++l) covariance[triangle(k, l)] = -expected * chance[l];
      covariance[triangle(k, k)] += expected;
    }
    double* sums = sums_.data();
    const std::size_t stride = stride_;
    for (int t = 0; t < count; ++t) {
      for (int u = 0; u <= t; ++u) {
        add_packs<Pack>(sums + triangle(place[t], place[u]) * stride, x[t] * x[u], covariance,
                        static_cast<int>(stride) - 1);
      }
    }
  }

  // A line of the sums is for one coefficient, and has its products with the columns. `x` is zero
  // before and after.
  template <class Pack>
  CONDEP_INLINE void add_scored(WeightedRow at, double* x) {
    for (std::size_t t = 0; t < row_.places.size(); ++t) x[row_.places[t]] = row_.values[t];
    const double* chance = row_.chances.data();
    const double* score = model_.scores;
    const int own = model_.codes[at.row];
    double mean = 0;
    double variance = 0;
    for (int k = 0; k < model_.levels; ++k) mean += chance[k] * score[k];
    for (int k = 0; k < model_.levels; ++k) variance += chance[k] * score[k] * (score[k] - mean);
    const double residual = at.weight * (score[own] - mean);
    double* sums = sums_.data();
    const int stride = stride_;
    for (const int place : row_.places) {
      gradient[place] += residual * x[place];
      add_packs<Pack>(sums + place * stride, at.weight * variance * x[place], x, place);
    }
    const int before = row_.width - 1;
    for (int k = 1; k < model_.levels - 1; ++k) {
      const double expected = at.weight * chance[k];
      gradient[before + k] += (k == own ? at.weight : 0) - expected;
      add_packs<Pack>(sums + (before + k) * stride, expected * (score[k] - mean), x, before);
      for (int l = 1; l <= k; ++l) {
        information(before + k, before + l) += expected * ((k == l ? 1 : 0) - chance[l]);
      }
    }
    for (const int place : row_.places) x[place] = 0;
  }

  void unpack() {
    const std::size_t stride = stride_;
    for (int a = 0; a < row_.width + model_.thresholds(); ++a) {
      for (int b = 0; b <= std::min(a, row_.width - 1); ++b) {
        for (int k = 0; k < slopes_; ++k) {
          for (int l = 0; l < slopes_; ++l) {
            information(a * slopes_ + k, b * slopes_ + l) =
                model_.scores != nullptr
                    ? sums_[a * stride + b]
                    : sums_[triangle(a, b) * stride + triangle(std::max(k, l), std::min(k, l))];
          }
        }
      }
    }
  }

  // Unordered levels are charged for their distance from the mean of all, the first included.
  double add_prior(const std::vector<double>& coefficients) {
    const double share = model_.scores == nullptr ? 1.0 / model_.levels : 0;
    double log_prior = 0;
    for (int first = 0; first < size_; first += slopes_) {
      const bool is_slope = first > 0 && first < row_.width * slopes_;
      const double precision = is_slope ? kSlopePrecision : kInterceptPrecision;
      for (int k = first; k < first + slopes_; ++k) {
        for (int l = first; l < first + slopes_; ++l) {
          const double entry = precision * ((k == l ? 1 : 0) - share);
          information(k, l) += entry;
          gradient[k] -= entry * coefficients[l];
          log_prior -= entry * coefficients[k] * coefficients[l] / 2;
        }
        information(k, k) *= 1 + kLogitRounding;
      }
    }
    return log_prior;
  }

  const LogitModel& model_;
  const std::vector<WeightedRow>& rows_;
  LogitRow row_;
  int slopes_;
  int stride_;
  int size_;
  std::vector<double> sums_;
};

}  // namespace

LogitFit fit_logit(const LogitModel& model, const std::vector<WeightedRow>& rows,
                   std::vector<double> start, std::optional<double> floor, Control& control) {
  std::vector<double> coefficients = std::move(start);
  const std::size_t size = coefficients.size();
  LogitSurface surface(model, rows);
  Cholesky factor;
  std::vector<double> step(size);
  double best = -std::numeric_limits<double>::infinity();
  double share = 1;
  for (int steps = 0; steps < kMostLogitSteps; ++steps) {
    const double value = surface.evaluate(coefficients, control);
    if (!(value >= best * (1 + kLogitRounding)) ||
        !factor.factor(surface.information.data(), static_cast<int>(size), control)) {
      share /= 2;
      add_scaled(coefficients.data(), -share, step.data(), size);
      continue;
    }
    best = value;
    step = surface.gradient;
    factor.solve(step.data());
    const double promise = dot(step.data(), surface.gradient.data(), size);
    const double deviance = -2 * value - promise;
    const double ratio = std::max(deviance - floor.value_or(deviance), 0.0);
    const bool is_settled =
        promise < kSettledDeviance + kSettledRatio * ratio - kLogitRounding * value;
    // After a step that had to be cut, a whole one would most likely overshoot again.
    share = is_settled ? 1 : std::min(4 * share, 1.0);
    add_scaled(coefficients.data(), share, step.data(), size);
    if (is_settled) {
      surface.information.transposeInPlace();
      mirror_upper(surface.information);
      return {std::move(coefficients), std::move(surface.information), deviance};
    }
  }
  throw Failure("no_convergence");
}

std::vector<double> start_with_fewer(const LogitFit& fit, const std::vector<int>& kept) {
  const std::size_t size = fit.coefficients.size();
  std::vector<double> lost = fit.coefficients;
  for (const int k : kept) lost[k] = 0;
  std::vector<double> start(kept.size());
  Cholesky factor;
  if (!factor.factor(fit.information.data(), size, kept)) return start;
  for (std::size_t k = 0; k < kept.size(); ++k) {
    start[k] = dot(&fit.information(0, kept[k]), lost.data(), size);
  }
  factor.solve(start.data());
  for (std::size_t k = 0; k < kept.size(); ++k) start[k] += fit.coefficients[kept[k]];
  return start;
}

void predict_logit(const LogitModel& model, const std::vector<WeightedRow>& rows,
                   const std::vector<double>& coefficients,
                   const std::function<void(WeightedRow, const std::vector<double>&)>& use) {
  LogitRow row(model);
  for (const WeightedRow& at : rows) {
    row.load(at.row, coefficients.data());
    use(at, row.chances);
  }
}

}  // namespace condep
