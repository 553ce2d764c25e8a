#include "core/independence/smooth/conditional_test.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/independence/evidence.h"
#include "core/independence/smooth/components.h"

namespace condep {
namespace {

// Hotelling's test that products of residuals have mean 0, as a regression of a constant on them.
class ProductTest {
 public:
  struct Outcome {
    double log_p;
    double statistic;
    /// The sum of the squared correlations, and the number of them.
    double sum;
    double size;
  };

  // A squared product loses both of its row's leverages, but the variance of the sum only the
  // larger. The weights make up for the other.
  ProductTest(const AdjustedFeatures& x, const AdjustedFeatures& y, Control& control)
      : control_(control),
        df_(std::min(x.df(), y.df())),
        both_tied_(!x.is_of_residuals() && !y.is_of_residuals()) {
    const RetainedNoise& a = x.retained_noise();
    const RetainedNoise& b = y.retained_noise();
    const auto of_larger =
        [](auto& out, const auto& a_share, const auto& b_share, const auto& of_a, const auto& of_b)
            CONDEP_KERNEL { choose(out, b_share, a_share, of_a, of_b); };
    weights_ = map_rows(of_larger, a.share, b.share, a.weight, b.weight);
    const auto weighted =
        [](auto& out, const auto& a_share, const auto& b_share, const auto& weight)
            CONDEP_KERNEL { choose(out, b_share, a_share, a_share * weight, b_share * weight); };
    constant_ = map_rows(weighted, a.share, b.share, weights_);
    constant_length_ = inner(constant_, constant_);
  }

  Outcome operator()(const SeriesList& xs, const SeriesList& ys) const {
    const auto product = [](auto& out, const auto& x, const auto& y, const auto& weight)
                             CONDEP_KERNEL { out = x * (y * weight); };
    // Contrasts that never meet have a product of rounding error, which only this shows to be
    // small.
    const double usual_length = 1 / static_cast<double>(weights_.size());
    Basis products(&control_);
    double sum = 0;
    for (std::size_t j = 0; j < ys.size(); ++j) {
      const Series correlations = xs.products(ys[j]);
      sum += inner(correlations, correlations);
      for (std::size_t i = 0; i < xs.size(); ++i) {
        Series term = map_rows(product, xs[i], ys[j], weights_);
        const double length = std::max(inner(term, term), usual_length);
        products.add(std::move(term), length);
      }
    }
    double explained = products.explained(constant_) / constant_length_;
    // Rare events that happen not to meet leave products with too little spread.
    if (both_tied_) explained = std::min(explained, sum);
    const auto size = static_cast<double>(std::max<std::size_t>(products.size(), 1));
    return {log_pillai_tail(explained, size, 1, constant_length_), df_ * explained, sum, size};
  }

  double df() const { return df_; }

 private:
  Control& control_;
  double df_;
  bool both_tied_;
  Series constant_;
  double constant_length_;  // Squared.
  Series weights_;
};

// Two categories have a product for each pair of contrasts, so these must be few.
TestResult test_categories(const AdjustedFeatures& x, const AdjustedFeatures& y, Control& control) {
  const std::size_t x_size = std::min(x.size(), AdjustedFeatures::kMainContrasts);
  const std::size_t y_size = std::min(y.size(), AdjustedFeatures::kMainContrasts);
  const ProductTest test(x, y, control);
  const auto first = [](std::size_t count) {
    return Component{false, 0, count, 0, 1, LinkPattern::kGroups};
  };
  const ProductTest::Outcome outcome = test(x.range(first(x_size)), y.range(first(y_size)));
  TestResult result;
  result.pattern = LinkPattern::kGroups;
  result.log_p = outcome.log_p;
  result.statistic = outcome.statistic;
  set_association(result, test.df() * outcome.sum - outcome.size, 2 * outcome.size,
                  test.df() * static_cast<double>(std::min(x_size, y_size)));
  return result;
}

// Most components cannot win, and plain correlations show that at a fraction of the cost.
bool could_beat(double log_p, const Component& part, const Series& correlations, double df) {
  constexpr double kSlack = 1.2;
  double sum = 0;
  for (std::size_t index = part.first; index < part.end; ++index) {
    sum += correlations[index] * correlations[index];
  }
  return log_pillai_tail(kSlack * sum, static_cast<double>(part.end - part.first), 1, df) <= log_p;
}

void set_estimate(TestResult& result, const Component& main, const ProductTest::Outcome& outcome,
                  double correlation, double df) {
  if (main.pattern == LinkPattern::kGroups) {
    set_association(result, df * outcome.sum - outcome.size, 2 * outcome.size, df);
    return;
  }
  // Normal data give a statistic of df r^2 / (1 + 2 r^2); a smaller one shows extra spread.
  const double normal = df * outcome.sum / (1 + 2 * outcome.sum);
  set_correlation(result, correlation, df, outcome.statistic > 0 ? normal / outcome.statistic : 1);
}

TestResult test_components(const AdjustedFeatures& x, const AdjustedFeatures& y, bool x_is_category,
                           Control& control) {
  const ProductTest test(x, y, control);
  const Components parts(x_is_category, x.size(), y.size());
  std::array<std::array<Series, Features::kLeading>, 2> rough;  // By side, then by partner.
  TestResult result;
  StrongestEvidence evidence;
  StrongestEvidence before_pair;
  std::pair<std::size_t, std::size_t> pair;
  for (const Component& part : parts) {
    control.check();
    const AdjustedFeatures& ranged = part.mirrored ? y : x;
    const AdjustedFeatures& other = part.mirrored ? x : y;
    const bool is_main = part.first == 0 && part.partner == 0;
    // Both of a mirrored pair meet the same bar, so that x and y can change places.
    if (std::pair(part.first, part.partner) != pair) before_pair = evidence;
    pair = {part.first, part.partner};
    const double bar = before_pair.to_beat(part.share);
    if (!is_main && !x_is_category && part.first == part.partner) {
      const Series correlations{0, inner(x.main(1), y.main(1))};
      const bool can_screen = x.is_of_residuals() || y.is_of_residuals();
      if (can_screen && !could_beat(bar, part, correlations, test.df())) continue;
    } else if (!is_main && ranged.is_of_residuals()) {
      Series& correlations = rough[part.mirrored][part.partner];
      if (correlations.empty())
        correlations = ranged.rough_correlations(part, other.main(part.partner));
      if (!could_beat(bar, part, correlations, test.df())) continue;
    }

    const ProductTest::Outcome outcome = test(ranged.range(part), other.partner(part.partner));
    if (is_main) set_estimate(result, part, outcome, inner(x.main(0), y.main(0)), test.df());
    if (evidence.offer(outcome.log_p, part.share)) {
      result.pattern = part.pattern;
      result.statistic = outcome.statistic;
    }
  }
  result.log_p = evidence.log_p(parts.total_share());
  return result;
}

}  // namespace

TestResult ConditionalTester::test(const Variable& x, const Variable& y, const Variables& given) {
  // Keeps the memory of a thread near 100 MB.
  constexpr std::size_t kMostRowsKept = 1'000'000;
  if (adjusted_.size() * x.rows() > kMostRowsKept) adjusted_.clear();
  if (given != given_) {
    forget();
    start_.emplace(given, control_);
    given_ = given;
  }
  if (start_->model().residual_df() < 2) return untested(Obstacle::kFewRowsForGiven);

  const AdjustedFeatures& x_side = adjusted(x);
  const AdjustedFeatures& y_side = adjusted(y);
  if (x_side.size() == 0 || y_side.size() == 0) return untested(Obstacle::kDetermined);
  return y.is_category() ? test_categories(x_side, y_side, control_)
                         : test_components(x_side, y_side, x.is_category(), control_);
}

void ConditionalTester::forget() {
  adjusted_.clear();
  start_.reset();
  given_.clear();
}

const AdjustedFeatures& ConditionalTester::adjusted(const Variable& variable) {
  return adjusted_.try_emplace(&variable, variable, *start_).first->second;
}

}  // namespace condep
