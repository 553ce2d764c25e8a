#include "core/regression/stepwise.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/regression/partial_factor.h"

namespace condep {
namespace {

// A smaller share of a sum of squares is rounding error, once cross products have been subtracted.
constexpr double kLeastShareLeft = 1e-12;
// A drop must gain this much, so that rounding cannot undo an addition for ever.
constexpr double kLeastDropGain = 1e-6;

class GrowingRegression {
 public:
  GrowingRegression(const CandidateProducts& candidates, const OutcomeProducts& outcome,
                    const std::vector<int>& predictors)
      : candidates_(&candidates),
        factor_(candidates.squares),
        products_(outcome.with_candidates),
        residual_(outcome.square),
        least_residual_(kLeastShareLeft * outcome.square) {
    for (const int predictor : predictors) {
      if (is_new(predictor)) add(predictor);
    }
  }

  void add(int predictor) {
    const Eigen::VectorXd& column = factor_.add(predictor, candidates_->column(predictor));
    const double part = products_[predictor] / column[predictor];
    products_ -= part * column;
    residual_ = std::max(residual_ - part * part, least_residual_);
    parts_.push_back(part);
  }

  std::optional<int> best_addition(const StepwiseScore& score) const {
    std::optional<int> best;
    if (parts_.size() >= score.most_predictors) return best;
    double most = 0;
    for (int candidate = 0; candidate < products_.size(); ++candidate) {
      if (!is_new(candidate)) continue;
      const double explained =
          products_[candidate] * products_[candidate] / factor_.squares()[candidate];
      const double ratio = residual_ / std::max(residual_ - explained, least_residual_);
      const double price = score.price(candidate, parts_.size());
      // log(x) <= x - 1 spares most logarithms.
      if (score.rows * (ratio - 1) - price <= most) continue;
      const double gain = score.rows * std::log(ratio) - price;
      if (gain > most) most = gain, best = candidate;
    }
    return best;
  }

  StepwiseFit solve() const {
    const Eigen::MatrixXd root = factor_.inverse_root();
    const Eigen::Map<const Eigen::VectorXd> parts(parts_.data(), root.rows());
    return {factor_.chosen(), root.lazyProduct(parts), root.lazyProduct(root.transpose()),
            residual_};
  }

 private:
  bool is_new(int candidate) const {
    return factor_.squares()[candidate] > kLeastShareLeft * candidates_->squares[candidate];
  }

  const CandidateProducts* candidates_;
  PartialFactor factor_;
  // What the predictors leave of the outcome's cross products.
  Eigen::VectorXd products_;
  double residual_;
  double least_residual_;
  std::vector<double> parts_;
};

std::optional<int> best_drop(const StepwiseFit& fit, const StepwiseScore& score) {
  std::optional<int> best;
  double most = kLeastDropGain;
  const std::size_t size = fit.predictors.size();
  for (int place = 0; place < static_cast<int>(size); ++place) {
    const int predictor = fit.predictors[place];
    if (std::count(score.forced.begin(), score.forced.end(), predictor) > 0) continue;
    const double gain = score.price(predictor, size - 1) - fit.gain(place, score.rows);
    if (gain > most) most = gain, best = place;
  }
  return best;
}

}  // namespace

double StepwiseFit::gain(Eigen::Index place, double rows) const {
  return rows * std::log1p(slopes[place] * slopes[place] / inverse(place, place) / residual_square);
}

StepwiseFit choose_predictors(const CandidateProducts& candidates, const OutcomeProducts& outcome,
                              const StepwiseScore& score) {
  GrowingRegression growing(candidates, outcome, score.forced);
  // Each move lowers the score, so the bound matters only where the fit is exact to rounding.
  for (std::size_t drops = 0;; ++drops) {
    while (const std::optional<int> addition = growing.best_addition(score)) growing.add(*addition);
    StepwiseFit fit = growing.solve();
    const std::optional<int> drop = best_drop(fit, score);
    if (!drop || drops > score.most_predictors) return fit;
    fit.predictors.erase(fit.predictors.begin() + *drop);
    growing = GrowingRegression(candidates, outcome, fit.predictors);
  }
}

}  // namespace condep
