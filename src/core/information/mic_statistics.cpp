#include "core/information/mic_statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace condep {
namespace {

constexpr double kSameScore = 1e-9;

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
  const double enough = *std::max_element(scores_.begin(), scores_.end()) - kSameScore;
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

}  // namespace condep
