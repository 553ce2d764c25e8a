#include "core/independence/adjusted_features.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

namespace condep {
namespace {

// A component is unbiased if either of its sides is fully adjusted, and each has a partner among
// the first two features of a number.
constexpr std::size_t kMainFeatures = 2;

// With many ties, the ranks of residuals would mostly follow the confounders.
bool is_continuous(const Variable& variable) {
  constexpr double kLargestTieShare = 0.15;
  const RankedColumn& column = variable.ranked();
  if (variable.is_category()) return false;
  if (!column.has_ties()) return true;
  for (int group = 0; group < column.groups(); ++group) {
    if (column.group_size(group) > kLargestTieShare * column.rows()) return false;
  }
  return true;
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

// The rank of each residual from 0, or nothing if some tie. Their scale is known, so dealing them
// into buckets leaves almost nothing to sort.
std::optional<std::vector<int>> untied_ranks(const Series& residuals) {
  const int rows = static_cast<int>(residuals.size());
  const double sd = std::sqrt(inner(residuals, residuals) / rows);
  std::vector<int> ranks(rows);  // The bucket at first.
  std::vector<int> next(4 * residuals.size() + 2);
  for (int row = 0; row < rows; ++row) {
    ranks[row] =
        static_cast<int>(2 * rows * (1 + residuals[row] / (sd + std::abs(residuals[row]))));
    ++next[ranks[row] + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<int> order(rows);
  for (int row = 0; row < rows; ++row) order[next[ranks[row]]++] = row;

  const auto is_less = [&](int a, int b) { return residuals[a] < residuals[b]; };
  for (int first = 0, end = 0; first < rows; first = end) {
    end = next[ranks[order[first]]];
    if (end > first + 1) std::sort(order.begin() + first, order.begin() + end, is_less);
  }
  for (int rank = 0; rank < rows; ++rank) {
    if (rank > 0 && residuals[order[rank]] == residuals[order[rank - 1]]) return std::nullopt;
    ranks[order[rank]] = rank;
  }
  return ranks;
}

}  // namespace

Series studentizing_weights(Series retained_noise) {
  constexpr double kFittedExactly = 1e-8;
  for (double& share : retained_noise) share = share > kFittedExactly ? 1 / std::sqrt(share) : 0;
  return retained_noise;
}

AdjustedFeatures::AdjustedFeatures(const Variable& variable, const ConfounderModel& start,
                                   const Features& in_order)
    : confounders_(start), own_(variable.features()), of_residuals_(is_continuous(variable)) {
  if (of_residuals_) {
    const Series target = additive_scale(variable, start);
    confounders_.grow_with_link(target);
    take_residuals(target, in_order);
  } else if (!variable.is_category()) {
    confounders_.grow_with_link(own_.column(0));
  }

  const Features& features = of_residuals_ ? of_residual_ranks_ : own_;
  const std::size_t main_count =
      std::min(features.size(), variable.is_category() ? kMainContrasts : kMainFeatures);
  for (std::size_t index = 0; index < main_count; ++index)
    confounders_.grow(features.column(index));
  for (std::size_t index = 0; index < (of_residuals_ ? main_count : features.size()); ++index) {
    confounders_.model().add_residuals(features.column(index), kept_);
  }
}

void AdjustedFeatures::take_residuals(const Series& target, const Features& in_order) {
  const LinearModel& model = confounders_.model();
  const Basis residuals = model.residual_basis({target});
  if (residuals.size() == 0) return;
  // Rows of high leverage would have small residuals in both variables of a test.
  Series studentized = rounded(times(residuals[0], studentizing_weights(model.retained_noise())));
  const std::optional<std::vector<int>> ranks = untied_ranks(studentized);
  of_residual_ranks_ = ranks ? in_order.moved(*ranks) : Variable(std::move(studentized)).features();
}

std::size_t AdjustedFeatures::size() const {
  return of_residuals_ && kept_.size() == kMainFeatures ? of_residual_ranks_.size() : kept_.size();
}

std::vector<Series> AdjustedFeatures::partner(std::size_t index) const {
  if (index < kept_.size()) return {kept_[index]};
  return confounders_.model().residual_basis({of_residual_ranks_.column(index)}).vectors();
}

// A cause moves the mean of its effect by a curve in its own values, not in its residuals.
const Features& AdjustedFeatures::source(const Component& part) const {
  return part.partner == 0 ? own_ : of_residual_ranks_;
}

std::vector<Series> AdjustedFeatures::range(const Component& part) const {
  std::vector<Series> columns;
  if (!of_residuals_ || part.first == 0) {
    for (std::size_t index = part.first; index < part.end; ++index) columns.push_back(kept_[index]);
    return columns;
  }
  // The trend is another component's, so it is taken out.
  Basis basis;
  basis.add(kept_[0]);
  for (std::size_t index = part.first; index < std::min(part.end, source(part).size()); ++index) {
    confounders_.model().add_residuals(source(part).column(index), basis);
  }
  return {basis.vectors().begin() + 1, basis.vectors().end()};
}

Series AdjustedFeatures::rough_correlations(const Component& part, const Series& partner) const {
  Series correlations =
      scaled(source(part).products(partner), std::sqrt(static_cast<double>(partner.size()) / df()));
  correlations.resize(size());
  return correlations;
}

}  // namespace condep
