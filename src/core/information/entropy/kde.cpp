#include "core/information/entropy/kde.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/data/ranks.h"
#include "core/information/entropy/kernel_sums.h"

namespace condep {
namespace {

// Scott's rule suits one round cloud. Related columns make a thinner one.
constexpr double kBandwidthFactor = 0.6;

// A column's normal scores by row, in bandwidths; empty for a category.
using Scores = std::vector<double>;

double numeric_columns(const RankedColumns& columns) {
  const auto is_numeric = [](const RankedColumn* column) { return !column->category; };
  return static_cast<double>(std::count_if(columns.begin(), columns.end(), is_numeric));
}

std::vector<Scores> scaled_scores(const RankedColumns& columns) {
  const int rows = columns.front()->rows();
  const double bandwidth = kBandwidthFactor * std::pow(rows, -1 / (numeric_columns(columns) + 4));
  const NormalScores score_of(rows);
  std::vector<Scores> scores(columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (columns[j]->category) continue;
    scores[j].reserve(rows);
    for (const int group : columns[j]->group) {
      scores[j].push_back(score_of(columns[j]->double_rank(group) / 2.0) / bandwidth);
    }
  }
  return scores;
}

// For each row, its kernel-weighted neighbours in the columns `first` to `last` - 1.
std::vector<double> neighbours(const RankedColumns& columns, const std::vector<Scores>& scores,
                               std::size_t first, std::size_t last, Control& control) {
  RankedColumns categories;
  std::vector<const Scores*> numbers;
  for (std::size_t j = first; j < last; ++j) {
    columns[j]->category ? categories.push_back(columns[j]) : numbers.push_back(&scores[j]);
  }
  std::vector<double> result(columns.front()->rows());
  std::vector<double> points;
  const auto fill_stratum = [&](const int* rows, std::size_t count) {
    points.clear();
    for (std::size_t i = 0; i < count; ++i) {
      for (const Scores* column : numbers) points.push_back((*column)[rows[i]]);
    }
    const std::vector<double> sums = kernel_sums(points, count, control);
    for (std::size_t i = 0; i < count; ++i) result[rows[i]] = sums[i];
  };

  if (categories.empty()) {
    fill_stratum(columns.front()->order.data(), result.size());
    return result;
  }
  Combination combination;
  const RankedColumn& strata = combination.of(categories);
  for (int stratum = 0; stratum < strata.groups(); ++stratum) {
    control.check();
    fill_stratum(&strata.order[strata.starts[stratum]], strata.group_size(stratum));
  }
  return result;
}

}  // namespace

double kernel_information(const RankedColumns& columns, Control& control) {
  const std::vector<Scores> scores = scaled_scores(columns);
  const std::size_t all = columns.size();
  const std::vector<double> joint = neighbours(columns, scores, 0, all, control);
  const std::vector<double> x_and_given = neighbours(columns, scores, 0, all - 1, control);
  const std::vector<double> y_and_given = neighbours(columns, scores, 1, all, control);
  const std::vector<double> given = neighbours(columns, scores, 1, all - 1, control);

  // The logarithm of a noisy sum runs low. Adding half its variance over its mean makes up for
  // that. Where few neighbours are expected the divisor gets it too, so a lone point counts for
  // nothing.
  const double allowance = std::pow(2, -numeric_columns(columns) / 2) / 2;
  double sum = 0;
  for (std::size_t row = 0; row < joint.size(); ++row) {
    const double expected = given[row] > 0 ? x_and_given[row] * y_and_given[row] / given[row] : 0;
    sum += std::log((joint[row] + allowance) / (expected + allowance / (1 + expected)));
  }
  return sum / static_cast<double>(joint.size());
}

}  // namespace condep
