#include "core/independence/conditional_test.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/independence/components.h"
#include "core/independence/confounder_model.h"
#include "core/independence/evidence.h"
#include "core/independence/strata.h"

namespace condep {
namespace {

// Two categories have a product for each pair of contrasts, so these must be few.
constexpr std::size_t kMostCrossedLevels = 12;

// With many ties, the ranks of residuals would mostly follow the confounders.
bool is_continuous(const Variable& variable) {
  constexpr double kLargestTieShare = 0.15;
  const std::vector<int> counts = group_sizes(variable.ranked());
  const double largest = *std::max_element(counts.begin(), counts.end());
  return !variable.is_category() &&
         (largest == 1 || largest <= kLargestTieShare * static_cast<double>(variable.rows()));
}

// The mean log slope of the normal scores in the values, from spacings as in Vasicek (1976).
double mean_log_slope(const Series& values, const Series& scores, const std::vector<int>& sorted) {
  const auto stride =
      static_cast<std::size_t>(std::sqrt(static_cast<double>(sorted.size())) / 2) + 1;
  double sum = 0;
  std::size_t from = 0;
  while (from + 1 < sorted.size()) {
    std::size_t to = std::min(from + stride, sorted.size() - 1);
    while (to + 1 < sorted.size() && values[sorted[to]] == values[sorted[from]]) ++to;
    const double run = values[sorted[to]] - values[sorted[from]];
    const double rise = scores[sorted[to]] - scores[sorted[from]];
    if (run > 0) sum += static_cast<double>(to - from) * std::log(rise / run);
    from = to;
  }
  return sum / static_cast<double>(sorted.size());
}

// Effects add up on the scale of the values (a sum of causes) or more nearly on that of the normal
// scores (a product of causes, wild rows). As Box and Cox did, take the likelier scale.
Series additive_scale(const Variable& variable, const ConfounderModel& start) {
  constexpr double kAsGoodAsNormal = 0.99;
  const Series& values = variable.standard_values();
  Series scores = variable.features().column(0);
  if (inner(values, scores) > kAsGoodAsNormal) return values;

  const auto log_spread = [&](const Series& target) {
    ConfounderModel trial(start);
    trial.grow(target);
    const Series residuals = trial.model().residuals(target);
    const double df = trial.model().residual_df();
    return std::log(inner(residuals, residuals) / (df * df)) / 2;  // generalised cross-validation
  };
  const double gain = log_spread(values) - log_spread(scores);
  return gain + mean_log_slope(values, scores, variable.ranked().order) > 0 ? scores : values;
}

Series studentizing_weights(Series retained_noise) {
  constexpr double kFittedExactly = 1e-8;
  for (double& share : retained_noise) share = share > kFittedExactly ? 1 / std::sqrt(share) : 0;
  return retained_noise;
}

// Fits the variable's mean. Returns what was fitted if the residuals of that are to be tested.
std::optional<Series> fit_mean(const Variable& variable, const ConfounderModel& start,
                               ConfounderModel& adjustment) {
  if (variable.is_category()) return std::nullopt;
  if (!is_continuous(variable)) {
    adjustment.grow_with_link(variable.features().column(0));
    return std::nullopt;
  }
  Series target = additive_scale(variable, start);
  adjustment.grow_with_link(target);
  return target;
}

// Rows of high leverage would have small residuals in both variables, so these are studentised.
std::vector<Series> residual_features(const Series& target, const LinearModel& model) {
  const Basis residuals = model.residual_basis({target});
  if (residuals.size() == 0) return {};
  return Variable(times(residuals[0], studentizing_weights(model.retained_noise())))
      .features()
      .columns();
}

// Judges sums of products of residuals by their own spread.
class ProductTest {
 public:
  ProductTest(const LinearModel& model, bool both_tied)
      : df_(model.residual_df()), both_tied_(both_tied) {
    const Series retained = model.retained_noise();
    weights_ = studentizing_weights(retained);
    root_retained_ = times(retained, weights_);
  }

  struct Outcome {
    double log_p;
    double statistic;
    /// The sum of the squared correlations, and the number of them.
    double sum;
    double size;
  };

  // Hotelling's test that the products of x[first, end) with y[partner, partner_end) have mean 0,
  // as a regression of a constant on them; the weights make up for leverage.
  Outcome operator()(const Basis& x, std::size_t first, std::size_t end, const Basis& y,
                     std::size_t partner, std::size_t partner_end) const {
    Basis products;
    double sum = 0;
    for (std::size_t k = partner; k < partner_end; ++k) {
      const Series weighted = times(y[k], weights_);
      for (std::size_t j = first; j < end; ++j) {
        const double correlation = inner(x[j], y[k]);
        sum += correlation * correlation;
        products.add(times(x[j], weighted));
      }
    }
    double explained = products.explained(root_retained_) / df_;
    // Rare events that happen not to meet leave products with too little spread.
    if (both_tied_) explained = std::min(explained, sum);
    const auto size = static_cast<double>(std::max<std::size_t>(products.size(), 1));
    return {log_pillai_tail(explained, size, 1, df_), df_ * explained, sum, size};
  }

  double df() const { return df_; }

 private:
  double df_;
  bool both_tied_;
  Series root_retained_;
  Series weights_;
};

TestResult test_all_products(const LinearModel& model, const Basis& x, const Basis& y) {
  TestResult result;
  if (x.size() == 0 || y.size() == 0) return result;
  const ProductTest test(model, true);
  const ProductTest::Outcome outcome = test(x, 0, x.size(), y, 0, y.size());
  result.pattern = LinkPattern::kGroups;
  result.log_p = outcome.log_p;
  result.statistic = outcome.statistic;
  set_association(result, test.df() * outcome.sum - outcome.size, 2 * outcome.size,
                  test.df() * static_cast<double>(std::min(x.size(), y.size())));
  return result;
}

TestResult test_components(const ProductTest& test, bool x_is_category, const Basis& x,
                           const Basis& y, Control& control) {
  TestResult result;
  const Components parts(x_is_category, x.size(), y.size());
  StrongestEvidence evidence;
  for (const Component& part : parts) {
    control.check();
    const ProductTest::Outcome outcome =
        test(part.mirrored ? y : x, part.first, part.end, part.mirrored ? x : y, part.partner,
             part.partner + 1);
    if (part.pattern == LinkPattern::kMonotone) {
      const double correlation = inner(x[0], y[0]);
      // Normal data give a statistic of df r^2 / (1 + 2 r^2); a smaller one shows extra spread.
      const double normal = test.df() * outcome.sum / (1 + 2 * outcome.sum);
      set_correlation(result, correlation, test.df(),
                      outcome.statistic > 0 ? normal / outcome.statistic : 1);
    } else if (part.pattern == LinkPattern::kGroups && part.partner == 0) {
      set_association(result, test.df() * outcome.sum - outcome.size, 2 * outcome.size, test.df());
    }
    if (evidence.offer(outcome.log_p, part.share)) {
      result.pattern = part.pattern;
      result.statistic = outcome.statistic;
    }
  }
  result.log_p = evidence.log_p(parts.total_share());
  return result;
}

}  // namespace

TestResult conditional_test(const Variable& x, const Variable& y, const Variables& given,
                            Control& control) {
  const ConfounderModel start(given, control);
  if (start.model().residual_df() < 2) return {};

  ConfounderModel adjustment(start);
  const std::optional<Series> x_target = fit_mean(x, start, adjustment);
  const std::optional<Series> y_target = fit_mean(y, start, adjustment);
  const auto features_of = [&](const Variable& variable, const std::optional<Series>& target) {
    if (target) return residual_features(*target, adjustment.model());
    if (!y.is_category()) return variable.features().columns();
    return Features::of_category(variable.ranked(), kMostCrossedLevels).columns();
  };
  std::vector<Series> x_features = features_of(x, x_target);
  std::vector<Series> y_features = features_of(y, y_target);

  // A component is unbiased if either of its sides is fully adjusted, and each has a partner among
  // the first two features of a number. The contrasts of a category have no order, so all count.
  const auto adjust_for = [&](const Variable& variable, const std::vector<Series>& features) {
    const std::size_t count = variable.is_category() ? kMostCrossedLevels : 2;
    for (std::size_t index = 0; index < std::min(count, features.size()); ++index) {
      adjustment.grow(features[index]);
    }
  };
  adjust_for(x, x_features);
  adjust_for(y, y_features);

  const LinearModel& model = adjustment.model();
  const Basis x_basis = model.residual_basis(std::move(x_features));
  const Basis y_basis = model.residual_basis(std::move(y_features));
  if (y.is_category()) return test_all_products(model, x_basis, y_basis);
  if (x_basis.size() == 0 || y_basis.size() == 0) return {};
  const ProductTest test(model, !x_target && !y_target);
  return test_components(test, x.is_category(), x_basis, y_basis, control);
}

}  // namespace condep
