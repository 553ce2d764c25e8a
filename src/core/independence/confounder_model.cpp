#include "core/independence/confounder_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/independence/strata.h"

namespace condep {
namespace {

// What a term must add to the chi-square statistic. It is low, because a confounding term left out
// spoils the level, while a needless one costs only a degree of freedom.
constexpr double kTermPenalty = 5;
// Akaike's, for each curve of a run.
constexpr double kCurvePenalty = 2;
constexpr double kMostNewTerms = 200;
constexpr std::size_t kFactorsPerCategory = 12;

// Categories, and numbers with few values, are crossed into strata while these stay well filled.
// The category with the most levels always is: it would need too many contrasts.
RankedColumn strata_of(Variables given) {
  constexpr int kFewValues = 10;
  constexpr int kRowsPerStratum = 10;
  std::stable_sort(given.begin(), given.end(), [](const Variable* a, const Variable* b) {
    return std::pair(a->is_category(), a->ranked().groups()) >
           std::pair(b->is_category(), b->ranked().groups());
  });
  RankedColumn strata = single_stratum(given.front()->rows());
  for (const Variable* variable : given) {
    if (!variable->is_category() && variable->ranked().groups() > kFewValues) continue;
    RankedColumn crossed = cross(strata, variable->ranked());
    const bool is_largest_category = variable == given.front() && variable->is_category();
    if (is_largest_category || crossed.groups() <= crossed.rows() / kRowsPerStratum) {
      strata = std::move(crossed);
    }
  }
  return strata;
}

double squared(double value) { return value * value; }

// The best of many candidates must do better than the best of as many would by chance.
double penalty_among(double candidates) { return kTermPenalty + std::log(candidates); }

// The cumulative sum of the residuals peaks where their level jumps. Returns the chi-square of the
// peak, and the last group before it.
std::pair<double, int> largest_jump(const RankedColumn& column, const Series& residuals) {
  const int rows = column.rows();
  const double per_row = 1.0 / rows;
  double sum = 0;
  double peak = 0;
  int peak_group = 0;
  for (int below = 1; below < rows; ++below) {
    const int row = column.order[below - 1];
    sum += residuals[row];
    const double variance = below * (1 - below * per_row);
    if (sum * sum > peak * variance && column.group[row] != column.group[column.order[below]]) {
      peak = sum * sum / variance;
      peak_group = column.group[row];
    }
  }
  return {peak, peak_group};
}

// Ramsey's (1969) test: do low powers of the fitted values explain the residuals?
bool is_bent(const LinearModel& model, const Series& fitted, const Series& residuals) {
  const Series square = times(fitted, fitted);
  const Basis powers = model.residual_basis({square, times(square, fitted), times(square, square)});
  return powers.explained(residuals) * model.residual_df() >
         2 * kTermPenalty * inner(residuals, residuals);
}

}  // namespace

// One way to grow: by a term, or else by a run of a confounder's curves. Gains are in units of the
// residual variance.
struct ConfounderModel::Move {
  double net_gain = 0;
  Series term;
  bool is_product = false;
  std::size_t confounder = 0;
  std::size_t end_curve = 0;
};

ConfounderModel::ConfounderModel(const Variables& given, Control& control)
    : control_(&control), model_(strata_of(given)) {
  for (const Variable* variable : given) {
    if (model_.is_constant_in_strata(variable->ranked())) continue;
    for (std::size_t index = 0; index < variable->linear_terms(); ++index) {
      control.check();
      model_.add(variable->is_category() ? variable->linear_term(index)
                                         : variable->predictors().terms.front());
    }
  }
  // Growth may use half of what is left, and no more than keeps a test linear in its rows.
  least_df_ = std::max(model_.residual_df() / 2, model_.residual_df() - kMostNewTerms);
  // Strata alone leave nothing to find.
  if (model_.terms().size() == 0) return;
  several_confounders_ = given.size() > 1;
  // The products to try grow with the square of the factors.
  constexpr std::size_t kFewConfounders = 3;
  factors_per_number_ = given.size() <= kFewConfounders ? 3 : 2;
  for (const Variable* variable : given) admit(*variable);
}

void ConfounderModel::admit(const Variable& variable) {
  const std::vector<Series>& terms = variable.predictors().terms;
  const std::size_t factors = variable.is_category() ? kFactorsPerCategory : factors_per_number_;
  for (std::size_t index = 0; index < std::min(factors, terms.size()); ++index) {
    factors_.push_back(&terms[index]);
  }
  if (!variable.is_discrete()) confounders_.push_back({&variable});
}

void ConfounderModel::grow(const Series& target) {
  // Rounding error, once the target is explained, is not worth fitting.
  constexpr double kExplained = 1e-14;
  Series residuals = model_.residuals(target);
  while (has_room() && inner(residuals, residuals) > kExplained) {
    control_->check();
    const Series in_sd =
        scaled(residuals, std::sqrt(model_.residual_df() / inner(residuals, residuals)));
    Move best;
    offer_terms(in_sd, best);
    offer_curves(in_sd, best);
    offer_jumps(in_sd, best);
    if (several_confounders_) offer_products(in_sd, best);
    if (best.net_gain <= 0) return;

    const std::size_t before = model_.terms().size();
    const bool is_run = best.term.empty();
    take(std::move(best));
    if (!is_run && model_.terms().size() == before) return;
    model_.terms().remove_from(residuals);
  }
}

void ConfounderModel::grow_with_link(const Series& target) {
  // The link may be a curve in a straight sum of effects, or in a sum of curved ones.
  constexpr std::size_t kFewTerms = 2;
  admit_fitted_values(target, true);
  const std::size_t before = model_.terms().size();
  grow(target);
  if (model_.terms().size() > before + kFewTerms && admit_fitted_values(target, false))
    grow(target);
}

bool ConfounderModel::admit_fitted_values(const Series& target, bool only_if_bent) {
  if (!several_confounders_) return false;
  const Series residuals = model_.residuals(target);
  Series fitted(target);
  for (std::size_t row = 0; row < fitted.size(); ++row) fitted[row] -= residuals[row];
  // A weak fit is mostly noise, and a curve in it has nothing to add.
  constexpr double kNotableShare = 0.2;
  if (inner(fitted, fitted) < kNotableShare) return false;
  if (only_if_bent && !is_bent(model_, fitted, residuals)) return false;
  fitted_values_.push_back(std::make_shared<const Variable>(rounded(std::move(fitted))));
  admit(*fitted_values_.back());
  return true;
}

void ConfounderModel::offer_terms(const Series& residuals, Move& best) const {
  for (const Confounder& confounder : confounders_) {
    for (const Series& term : confounder.variable->predictors().terms) {
      const double net_gain = squared(inner(term, residuals)) - kTermPenalty;
      if (net_gain > best.net_gain) best = {net_gain, term};
    }
  }
}

void ConfounderModel::offer_curves(const Series& residuals, Move& best) const {
  for (std::size_t index = 0; index < confounders_.size(); ++index) {
    const Confounder& confounder = confounders_[index];
    const Features& curves = confounder.variable->predictors().curves;
    if (confounder.next_curve >= curves.size()) continue;
    const Series products = curves.products(residuals);
    double net_gain = -kTermPenalty;
    for (std::size_t curve = confounder.next_curve; curve < curves.size(); ++curve) {
      net_gain += squared(products[curve]) - kCurvePenalty;
      if (net_gain > best.net_gain) best = {net_gain, {}, false, index, curve + 1};
    }
  }
}

void ConfounderModel::offer_jumps(const Series& residuals, Move& best) const {
  const double penalty = penalty_among(static_cast<double>(residuals.size()));
  for (const Confounder& confounder : confounders_) {
    const RankedColumn& column = confounder.variable->ranked();
    const auto [peak, peak_group] = largest_jump(column, residuals);
    // Slopes and curves in the model hide most of a jump, so its true gain is larger than `peak`.
    if (peak < penalty / 2) continue;
    Series jump(residuals.size());
    for (std::size_t row = 0; row < jump.size(); ++row) jump[row] = column.group[row] > peak_group;
    jump = model_.residuals(std::move(jump));
    const double net_gain = squared(inner(jump, residuals)) / inner(jump, jump) - penalty;
    if (net_gain > best.net_gain) best = {net_gain, std::move(jump)};
  }
}

void ConfounderModel::offer_products(const Series& residuals, Move& best) const {
  const double penalty =
      penalty_among(static_cast<double>(factors_.size() * (factors_.size() + products_.size())));
  // The product of two unrelated terms of length 1 has the squared length 1 / rows.
  const auto rows = static_cast<double>(residuals.size());

  const auto offer_with = [&](const Series& term, std::size_t factor_count) {
    control_->check();
    const Series weighted = times(term, residuals);
    for (std::size_t index = 0; index < factor_count; ++index) {
      const double signal = squared(inner(*factors_[index], weighted));
      if (signal * rows - penalty <= best.net_gain) continue;
      Series product = times(term, *factors_[index]);
      const double net_gain = signal / inner(product, product) - penalty;
      if (net_gain > best.net_gain) best = {net_gain, std::move(product), true};
    }
  };
  for (std::size_t index = 1; index < factors_.size(); ++index) offer_with(*factors_[index], index);
  for (const auto& product : products_) offer_with(*product, factors_.size());
}

void ConfounderModel::take(Move move) {
  if (move.is_product) products_.push_back(std::make_shared<const Series>(standardized(move.term)));
  if (!move.term.empty()) {
    model_.add(std::move(move.term));
    return;
  }
  // Curves too faint to be chosen would still add up to a bias, so half as many again are taken.
  Confounder& confounder = confounders_[move.confounder];
  const Predictors& predictors = confounder.variable->predictors();
  const std::size_t end = std::min(move.end_curve * 3 / 2, predictors.curves.size());
  for (; confounder.next_curve < end && has_room(); ++confounder.next_curve) {
    control_->check();
    model_.add(feature_curve(confounder.next_curve, predictors.positions));
  }
}

bool ConfounderModel::has_room() const { return model_.residual_df() > least_df_; }

}  // namespace condep
