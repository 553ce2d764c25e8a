#include "core/regression/predictors.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/regression/basis.h"

namespace condep {
namespace {

// Waves in the ranks are too slow in the tails, and waves in the values too slow in the middle.
// Squeezing the values a little serves both.
Series group_positions(const RankedColumn& column, const Series& values) {
  const double to_sd = std::sqrt(static_cast<double>(values.size()));
  Series positions = new_series(column.groups());
  for (int group = 0; group < column.groups(); ++group) {
    const double z = values[column.first_row(group)] * to_sd;
    positions[group] = z / std::sqrt(9 + z * z);
  }
  const double low = positions.front();
  const double factor = 1 / (positions.back() - low);
  const auto spread = [=](auto& out, const auto& at) CONDEP_KERNEL { out = (at - low) * factor; };
  set_rows(positions.data(), positions.size(), spread, positions.data());
  return positions;
}

Series jump_weights(const RankedColumn& column, const Series& straight) {
  const double rows = column.rows();
  Series weights = new_series(column.rows());
  double overlap = 0;
  for (int group = 0; group + 1 < column.groups(); ++group) {
    overlap += straight[column.first_row(group)] * column.group_size(group);
    const int below = column.starts[group + 1];
    const double left = below * (rows - below) / rows - overlap * overlap;
    if (left > kLeastJump) weights[below - 1] = 1 / left;
  }
  return weights;
}

}  // namespace

Predictors predictors_of_number(const RankedColumn& column, const Series& values,
                                const Series& scores) {
  // Values far from normal are dominated by a few rows, so then the scores lead. See the product of
  // logarithms in bench/studies/conditional-tests.R.
  constexpr double kNearlyNormal = 0.88;
  const bool values_lead = inner(values, scores) > kNearlyNormal;
  const Series& lead = values_lead ? values : scores;
  const Series& other = values_lead ? scores : values;

  Predictors predictors;
  if (column.groups() == 2) {
    predictors.terms.push_back(values);
    return predictors;
  }
  Basis powers;
  const auto add = [&](Series term) {
    const double original = inner(term, term);
    subtract_mean(term);
    powers.add(std::move(term), original);
  };
  const auto cube = [](auto& out, const auto& x) CONDEP_KERNEL { out = x * x * x; };
  add(copy_of(lead));
  add(times(lead, lead));
  add(copy_of(other));
  add(map_rows(cube, lead));
  add(times(other, other));
  add(map_rows(cube, other));
  predictors.terms = powers.vectors();
  predictors.jump_weights = jump_weights(column, predictors.terms[0]);

  constexpr std::size_t kRowsPerCurve = 4;
  constexpr std::size_t kMostCurves = 48;
  const Series positions = group_positions(column, lead);
  const std::size_t curves = std::min(values.size() / kRowsPerCurve, kMostCurves);
  predictors.curves = Features::of_positions(column, curves, positions, scores, true);
  predictors.positions = new_series(values.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    predictors.positions[row] = positions[column.group[row]];
  }
  return predictors;
}

}  // namespace condep
