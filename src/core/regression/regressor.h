#pragma once

// Predictors that are numbers or categories. A category's indicator columns are never written out.

#include <vector>

#include "core/linalg/eigen.h"

namespace condep {

/// A view of one column of `values`, or else of `width` indicators by their `codes` from 0.
struct Regressor {
  const double* values = nullptr;
  const int* codes = nullptr;
  int width = 1;
};

using Regressors = std::vector<Regressor>;

int total_width(const Regressors& regressors);

/// A' diag(weights) [B A], for the columns A of `left` and B of `others`.
Eigen::MatrixXd weighted_products(const Regressors& left, const Regressors& others,
                                  const std::vector<double>& weights);

}  // namespace condep
