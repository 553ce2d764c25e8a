#pragma once

// Chooses one outcome's predictors by a score, from correlations or other cross products alone.

#include <cstddef>
#include <functional>
#include <vector>

#include "core/linalg/eigen.h"

namespace condep {

/// The cross products of the candidates. Only the columns of chosen ones are asked for.
struct CandidateProducts {
  Eigen::VectorXd squares;
  std::function<const double*(int candidate)> column;
};

struct OutcomeProducts {
  Eigen::VectorXd with_candidates;
  double square = 1;
};

/// The score is rows * log(residual sum of squares), plus the prices of the predictors.
struct StepwiseScore {
  double rows = 0;
  /// Of a candidate that joins so many others. Infinity bars it.
  std::function<double(int candidate, std::size_t others)> price;
  /// These come first and stay, but for any that only repeat others.
  std::vector<int> forced;
  std::size_t most_predictors = 0;
};

struct StepwiseFit {
  std::vector<int> predictors;
  Eigen::VectorXd slopes;
  /// Of the predictors' cross products.
  Eigen::MatrixXd inverse;
  double residual_square = 0;

  /// How much rows * log(residual sum of squares) would rise without the predictor at `place`.
  double gain(Eigen::Index place, double rows) const;
};

/// Adds and drops one predictor at a time, until neither lowers the score.
StepwiseFit choose_predictors(const CandidateProducts& candidates, const OutcomeProducts& outcome,
                              const StepwiseScore& score);

}  // namespace condep
