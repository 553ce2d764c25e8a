#pragma once

#include <cstddef>
#include <vector>

namespace condep {

/// A grid with this many bins on each axis.
struct Shape {
  int x_bins = 2;
  int y_bins = 2;
  int cells() const { return x_bins * y_bins; }
};

/// A score for every shape with at least two bins on each axis and at most `budget` cells.
class CharacteristicMatrix {
 public:
  /// Sets every score to 0.
  void reset(int budget);

  int budget() const { return budget_; }
  double& operator[](Shape shape) { return scores_[index(shape)]; }
  double operator[](Shape shape) const { return scores_[index(shape)]; }

  template <class Visit>
  void for_each_shape(const Visit& visit) const {
    for (int x_bins = 2; 2 * x_bins <= budget_; ++x_bins) {
      for (int y_bins = 2; x_bins * y_bins <= budget_; ++y_bins) visit(Shape{x_bins, y_bins});
    }
  }

  /// The total information coefficient: the sum of the scores.
  double total() const;
  /// The shape with the highest score; of equals, the one with the fewest cells.
  Shape best_shape() const;

 private:
  int index(Shape shape) const { return offsets_[shape.x_bins - 2] + shape.y_bins - 2; }

  int budget_ = 0;
  std::vector<int> offsets_;
  std::vector<double> scores_;
};

/// The statistics of Reshef and others (2011, 2016) and Luedtke and Tran (2013).
struct MicStatistics {
  double mic = 0;   ///< The highest score.
  double mas = 0;   ///< The largest difference between a shape and its transpose.
  double mev = 0;   ///< The highest score with two bins on an axis.
  double mcn = 0;   ///< log2 of the fewest cells that score about MIC squared.
  double tic = 0;   ///< The sum of the scores.
  double gmic = 0;  ///< The harmonic mean over shapes of the best score with no more cells.
};

MicStatistics mic_statistics(const CharacteristicMatrix& matrix);

/// What MIC is set against: the squared correlation of complete columns, or 0 if one is constant.
double squared_correlation(const double* x, const double* y, std::size_t count);

}  // namespace condep
