#include "core/independence/predictors.h"

#include <algorithm>
#include <cmath>

namespace condep {
namespace {

// Waves in the ranks are too slow in the tails, and waves in the values too slow in the middle.
// Squeezing the values a little serves both.
Series group_positions(const RankedColumn& column, const Series& values) {
  const double to_sd = std::sqrt(static_cast<double>(values.size()));
  Series positions(column.groups());
  for (int group = 0; group < column.groups(); ++group) {
    const double z = values[column.first_row(group)] * to_sd;
    positions[group] = z / std::sqrt(9 + z * z);
  }
  const double low = positions.front();
  const double range = positions.back() - low;
  for (double& position : positions) position = (position - low) / range;
  return positions;
}

}  // namespace

Predictors predictors_of_number(const RankedColumn& column, const Series& values,
                                const Series& scores) {
  // Values far from normal are dominated by a few rows, so then the scores lead.
  constexpr double kNearlyNormal = 0.88;
  const bool values_lead = inner(values, scores) > kNearlyNormal;
  const Series& lead = values_lead ? values : scores;
  const Series& other = values_lead ? scores : values;

  Predictors predictors;
  if (column.groups() == 2) {
    predictors.terms = {values};
    return predictors;
  }
  const Series lead_squared = times(lead, lead);
  const Series other_squared = times(other, other);
  predictors.terms = LinearModel(values.size())
                         .residual_basis({lead, lead_squared, other, times(lead_squared, lead),
                                          other_squared, times(other_squared, other)})
                         .vectors();

  constexpr std::size_t kRowsPerCurve = 4;
  constexpr std::size_t kMostCurves = 48;
  const Series positions = group_positions(column, lead);
  predictors.curves =
      Features::of_number(column, std::min(values.size() / kRowsPerCurve, kMostCurves), positions);
  predictors.positions.resize(values.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    predictors.positions[row] = positions[column.group[row]];
  }
  return predictors;
}

}  // namespace condep
