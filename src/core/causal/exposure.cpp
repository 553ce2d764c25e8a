#include "core/causal/exposure.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/data/ranks.h"
#include "core/support/failure.h"

namespace condep {
namespace {

// Harrell's (2015) places for seven knots, as quantiles of the cases. Tied ones count once.
std::vector<double> knots_of(const Series& values, const EffectSample& sample) {
  constexpr std::array kShares{0.025, 0.1833, 0.3417, 0.5, 0.6583, 0.8167, 0.975};
  constexpr int kFewestValues = 10;
  const Ranking ranking = rank_values(values.data(), values.size());
  std::vector<double> knots;
  if (ranking.groups() < kFewestValues) return knots;
  const double* counts = sample.table().roles.counts;
  double below = 0;
  std::size_t next = 0;
  for (const int row : ranking.order) {
    below += counts == nullptr ? 1 : counts[row];
    for (; next < kShares.size() && below >= kShares[next] * sample.roles().cases(); ++next) {
      if (knots.empty() || knots.back() < values[row]) knots.push_back(values[row]);
    }
  }
  return knots;
}

// Equations 5.4 and 5.5 of Hastie, Tibshirani and Friedman (2009).
Bends natural_spline(const Series& u, const std::vector<double>& knots) {
  Bends spline;
  const double last = knots.back();
  const double before = knots[knots.size() - 2];
  for (std::size_t k = 0; k + 2 < knots.size(); ++k) {
    const double own = 1 / (last - knots[k]);
    const double shared = 1 / (last - before);
    Series values = new_series(u.size());
    Series slopes = new_series(u.size());
    for (std::size_t row = 0; row < u.size(); ++row) {
      const double a = std::max(u[row] - knots[k], 0.0);
      const double b = std::max(u[row] - before, 0.0);
      const double c = std::max(u[row] - last, 0.0);
      values[row] = own * (a * a * a - c * c * c) - shared * (b * b * b - c * c * c);
      slopes[row] = 3 * (own * (a * a - c * c) - shared * (b * b - c * c));
    }
    spline.values.push_back(std::move(values));
    spline.slopes.push_back(std::move(slopes));
  }
  return spline;
}

}  // namespace

Exposure::Exposure(const EffectSample& sample, int column, bool by_level)
    : levels(sample.levels(column, by_level ? sample.rows() : 2)) {
  if (levels.size() == 1) throw Failure("constant_column", {column});
  for (std::size_t k = 1; k < levels.size(); ++k) {
    terms.push_back(sample.indicator(column, levels[k]));
  }
  if (!levels.empty()) {
    if (!by_level) unit = levels[1] - levels[0];
    return;
  }
  Series values = sample.centred(column);
  unit = std::sqrt(sample.sum(values, values) / sample.roles().total_mass());
  scale(values, 1 / unit);
  terms.push_back(std::move(values));
}

std::vector<Bends> bends_of(const Exposure& number, const EffectSample& sample) {
  const Series& u = number.terms[0];
  std::vector<Bends> bends(1);
  bends[0].values.push_back(times(u, u));
  bends[0].slopes.push_back(
      map_rows([](auto& out, const auto& x) CONDEP_KERNEL { out = x + x; }, u));
  const std::vector<double> knots = knots_of(u, sample);
  if (knots.size() > 2) {
    Bends& spline = bends.emplace_back(natural_spline(u, knots));
    spline.values.append(bends[0].values, 0, 1);
    spline.slopes.append(bends[0].slopes, 0, 1);
  }
  return bends;
}

}  // namespace condep
