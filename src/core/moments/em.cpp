#include "core/moments/em.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/linalg/dense.h"
#include "core/moments/forest.h"
#include "core/moments/incomplete.h"
#include "core/moments/incomplete_information.h"

namespace condep {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// The likelihood equations hold to this, in units of the residual standard deviations.
constexpr double kTolerance = 1e-8;
// Shrinkage is a stand-in, and is not worth the last digits.
constexpr double kShrunkTolerance = 1e-5;
// Rounding in the covariance, which those units magnify by the largest precision.
constexpr double kRounding = 1e-15;
constexpr double kSingularPrecision = 1e11;
// Each cycle is three steps. EM that is slower than this has next to no information to go on.
constexpr int kMostCycles = 500;
// The sparse model weighs at least as much as this many rows, or a column with a handful of
// values gets partial correlations near 1.
constexpr double kFewestPriorRows = 3;
// Below this many variables for each effective row, noise hardly changes the information.
constexpr double kNegligibleNoise = 0.05;

/// A normal model, and the step that EM takes from it.
struct Iterate {
  NormalModel model;
  Expectation expected;
  /// The model before and after the step, each as the covariance with the mean as one more column.
  MatrixXd packed;
  MatrixXd next;
  /// -2 / n times the log-likelihood, penalised if there is shrinkage, less a constant.
  double loss = 0;
};

MatrixXd completed_covariance(const Expectation& expected) {
  MatrixXd covariance = expected.products + expected.conditional;
  for (Index j = 0; j < covariance.cols(); ++j) {
    covariance.col(j) -= expected.deviation[j] * expected.deviation;
  }
  return covariance;
}

/// EM for the covariance that is `shrinkage` parts `target` and otherwise the completed data's.
template <class Rows>
class Em {
 public:
  Em(const Rows& rows, MatrixXd target, double shrinkage, Control& control)
      : rows_(rows), target_(std::move(target)), shrinkage_(shrinkage), control_(control) {}

  /// Starts from the target. Returns nothing if the data do not determine an estimate.
  std::optional<Iterate> solve(Progress& progress) {
    const Index size = target_.rows();
    MatrixXd start(size, size + 1);
    start << target_, VectorXd::Zero(size);
    std::optional<Iterate> current = evaluate(start);
    for (int cycle = 0; current && cycle < kMostCycles; ++cycle) {
      if (converged(*current)) return current;
      current = accelerated_step(*current);
      if (current && shrinkage_ == 0 && starved(*current)) break;
      progress.advance();
    }
    return {};
  }

 private:
  std::optional<Iterate> evaluate(const MatrixXd& packed) const {
    const Index size = packed.rows();
    std::optional<Inverse> inverse = invert(packed.leftCols(size), control_);
    if (!inverse || !(inverse->matrix.diagonal().maxCoeff() < kSingularPrecision)) return {};
    Iterate at;
    at.model = {packed.col(size), std::move(inverse->matrix), packed.leftCols(size),
                inverse->log_det};
    at.expected = rows_.expect(at.model, control_);
    at.packed = packed;
    at.next.resize(size, size + 1);
    at.next << (1 - shrinkage_) * completed_covariance(at.expected) + shrinkage_ * target_,
        at.model.mean + at.expected.deviation;
    const double misfit =
        at.expected.log_det_missing + at.model.precision.cwiseProduct(at.expected.products).sum();
    at.loss = inverse->log_det + (1 - shrinkage_) * misfit +
              shrinkage_ * at.model.precision.cwiseProduct(target_).sum();
    if (!std::isfinite(at.loss)) return {};
    return at;
  }

  bool converged(const Iterate& at) const {
    const VectorXd scale = at.model.precision.diagonal().cwiseSqrt();
    double worst = 0;
    for (Index j = 0; j < at.packed.cols(); ++j) {
      const double gap =
          (at.next.col(j) - at.packed.col(j)).cwiseAbs().cwiseProduct(scale).maxCoeff();
      worst = std::max(worst, j < scale.size() ? gap * scale[j] : gap);
    }
    const double tolerance = shrinkage_ == 0 ? kTolerance : kShrunkTolerance;
    return worst < tolerance + kRounding * at.model.precision.diagonal().maxCoeff();
  }

  /// Two steps, then a jump along them if that raises the likelihood (Varadhan and Roland 2008).
  std::optional<Iterate> accelerated_step(const Iterate& from) {
    std::optional<Iterate> second = evaluate(from.next);
    if (!second || converged(*second)) return second;
    const MatrixXd step = from.next - from.packed;
    const MatrixXd bend = second->next - from.next - step;
    const double reach = std::max(1.0, std::min(step.norm() / bend.norm(), longest_reach_));
    std::optional<Iterate> landed = evaluate(from.packed + 2 * reach * step + reach * reach * bend);
    if (landed) landed = evaluate(landed->next);
    const double slack =
        kRounding * static_cast<double>(step.rows()) * from.model.precision.trace();
    const bool better = landed && landed->loss <= second->loss + slack;
    if (!better) {
      longest_reach_ = std::max(1.0, reach / 4);
    } else if (reach == longest_reach_) {
      longest_reach_ *= 4;
    }
    return better ? std::move(landed) : std::move(second);
  }

  /// Whether some variable has no more effective rows than its regression has coefficients, which
  /// is what happens on the way to a singular matrix.
  bool starved(const Iterate& at) const {
    const std::optional<VectorXd> share = observed_information(at.model, at.expected, control_);
    return !share || share->minCoeff() * rows_.count() <= static_cast<double>(share->size());
  }

  const Rows& rows_;
  MatrixXd target_;
  double shrinkage_;
  double longest_reach_ = 4;
  Control& control_;
};

/// The model that EM settles on with the least shrinkage, from `shrinkage` up, which it updates.
Iterate solve_with_shrinkage(const IncompleteRows& rows, const Forest& forest, double& shrinkage,
                             Progress& progress, Control& control) {
  while (shrinkage < 1) {
    std::optional<Iterate> solution =
        Em(rows, forest.correlation(), shrinkage, control).solve(progress);
    if (solution) return std::move(*solution);
    shrinkage *= 4;
  }
  // The forest alone predicts, so there is nothing to iterate.
  shrinkage = 1;
  Iterate at;
  at.model.precision = forest.precision();
  at.model.mean.setZero(at.model.precision.rows());
  at.expected = rows.expect(at.model, control);
  return at;
}

/// A noisy estimate has every variable depend on all the others, which overstates what their gaps
/// cost a sparse model. So the information is taken at a blend of the estimate and the forest,
/// which misses fewer edges in bench/studies/effective-sample-size.R.
MatrixXd effective_rows_near_forest(const IncompleteRows& rows, const NormalModel& estimate,
                                    const Forest& forest, double weight, Control& control) {
  NormalModel model{
      estimate.mean, {}, (1 - weight) * estimate.covariance + weight * forest.correlation()};
  Inverse inverse = invert(model.covariance, control).value();
  model.precision = std::move(inverse.matrix);
  model.log_det = inverse.log_det;
  return effective_rows(rows, model, rows.expect(model, control), control);
}

/// Replaces the estimate by one that allows for the groups' means being unknown, if there is one.
/// Each variable then keeps a smaller share of its information.
void allow_for_means(const IncompleteGroups& groups, const Iterate& plain, double n,
                     EmEstimate& estimate, Progress& progress, Control& control) {
  const std::optional<Iterate> solution =
      Em(groups, plain.model.covariance * (n / groups.count()), 0, control).solve(progress);
  if (!solution) return;
  estimate.cor = completed_covariance(solution->expected);
  estimate.sd = (estimate.cor.diagonal() * groups.count() / (n - 1)).cwiseSqrt();
  scale_to_correlation(estimate.cor);
  const auto before = observed_information(plain.model, plain.expected, control);
  const auto after = observed_information(solution->model, solution->expected, control);
  if (!before || !after) return;
  const VectorXd share = after->cwiseQuotient(*before).cwiseMin(1);
  for (MatrixXd* sizes : {&estimate.pair_n, &estimate.sparse_pair_n}) {
    *sizes = share.asDiagonal() * *sizes * share.asDiagonal();
  }
}

}  // namespace

EmEstimate estimate_by_em(const MatrixXd& scores, const double* mass,
                          const IncompleteGroups* groups, Control& control) {
  Progress progress(control, "Estimating from incomplete rows", 0);
  const IncompleteRows rows(scores, mass, control);
  const double n = rows.count();
  const Index size = scores.cols();
  EmEstimate estimate;
  std::optional<Iterate> solution;
  std::optional<Forest> forest;
  if (rows.fewest_observed() > static_cast<double>(size)) {
    solution = Em(rows, MatrixXd::Identity(size, size), 0, control).solve(progress);
  }
  if (!solution) {
    // Slight while there are many rows for each variable, and whole once there is only one.
    estimate.shrinkage = std::max(std::pow(static_cast<double>(size) / n, 2), kFewestPriorRows / n);
    forest = strongest_forest(scores, mass, control);
    solution = solve_with_shrinkage(rows, *forest, estimate.shrinkage, progress, control);
  }
  const NormalModel& model = solution->model;
  estimate.mean = model.mean + solution->expected.deviation;
  estimate.cor = completed_covariance(solution->expected);
  estimate.sd = (estimate.cor.diagonal() * n / (n - 1)).cwiseSqrt();
  scale_to_correlation(estimate.cor);

  estimate.sparse_pair_n = estimate.pair_n =
      effective_rows(rows, model, solution->expected, control);
  const double noise = size / (size + estimate.pair_n.mean());
  if (noise > kNegligibleNoise && estimate.shrinkage < 1) {
    if (!forest) forest = strongest_forest(scores, mass, control);
    estimate.sparse_pair_n =
        effective_rows_near_forest(rows, model, *forest, std::sqrt(noise), control);
  }
  if (groups != nullptr && estimate.shrinkage == 0) {
    allow_for_means(*groups, *solution, n, estimate, progress, control);
  }
  return estimate;
}

}  // namespace condep
