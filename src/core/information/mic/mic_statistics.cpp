#include "core/information/mic/mic_statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/ranks.h"
#include "core/linalg/kernels.h"

namespace condep {
namespace {

constexpr double kNearScore = 1e-9;

// Part of the definition of MCN in Albanese and others (2013).
constexpr double kMcnAllowance = 1e-4;

// The highest score among shapes with at most 0, 1, 2, ... cells.
std::vector<double> best_by_cells(const CharacteristicMatrix& matrix) {
  std::vector<double> best(matrix.budget() + 1, 0);
  matrix.for_each_shape(
      [&](Shape shape) { best[shape.cells()] = std::max(best[shape.cells()], matrix[shape]); });
  for (int cells = 1; cells <= matrix.budget(); ++cells) {
    best[cells] = std::max(best[cells], best[cells - 1]);
  }
  return best;
}

// Scaled to a range of 1, which keeps the squares of very large and small values finite.
std::vector<double> deviations(const double* values, std::size_t count) {
  const Range range = range_of(values, count);
  // Halves keep the width finite, but would round the very smallest values.
  const double unit = std::isfinite(range.high - range.low) ? 1 : 0.5;
  const double width = unit * range.high - unit * range.low;
  std::vector<double> result(count);
  if (width == 0) return result;
  for (std::size_t i = 0; i < count; ++i) result[i] = (unit * values[i] - unit * range.low) / width;
  const double mean = std::accumulate(result.begin(), result.end(), 0.0) / count;
  for (double& value : result) value -= mean;
  return result;
}

}  // namespace

void CharacteristicMatrix::reset(int budget) {
  budget_ = budget;
  offsets_.clear();
  int shapes = 0;
  for (int x_bins = 2; 2 * x_bins <= budget; ++x_bins) {
    offsets_.push_back(shapes);
    shapes += budget / x_bins - 1;
  }
  scores_.assign(shapes, 0);
}

double CharacteristicMatrix::total() const {
  return std::accumulate(scores_.begin(), scores_.end(), 0.0);
}

Shape CharacteristicMatrix::best_shape() const {
  const double enough = *std::max_element(scores_.begin(), scores_.end()) - kNearScore;
  Shape best{budget_, budget_};
  for_each_shape([&](Shape shape) {
    if ((*this)[shape] >= enough && shape.cells() < best.cells()) best = shape;
  });
  return best;
}

MicStatistics mic_statistics(const CharacteristicMatrix& matrix) {
  const std::vector<double> best = best_by_cells(matrix);
  MicStatistics result;
  result.mic = best.back();
  result.tic = matrix.total();

  int cells = Shape{}.cells();
  while (best[cells] + kMcnAllowance < result.mic * result.mic) ++cells;
  result.mcn = std::log2(cells);

  double shapes = 0;
  double reciprocals = 0;
  matrix.for_each_shape([&](Shape shape) {
    const double score = matrix[shape];
    result.mas = std::max(result.mas, score - matrix[{shape.y_bins, shape.x_bins}]);
    if (shape.x_bins == 2 || shape.y_bins == 2) result.mev = std::max(result.mev, score);
    shapes += 1;
    reciprocals += 1 / best[shape.cells()];  // A score of 0 makes this infinite, and GMIC 0.
  });
  result.gmic = shapes / reciprocals;
  return result;
}

double squared_correlation(const double* x, const double* y, std::size_t count) {
  const std::vector<double> u = deviations(x, count);
  const std::vector<double> v = deviations(y, count);
  const double product = dot(u.data(), v.data(), count);
  if (product == 0) return 0;
  const double squares = dot(u.data(), u.data(), count) * dot(v.data(), v.data(), count);
  return std::min(product * product / squares, 1.0);
}

}  // namespace condep
