#include "core/regression/regressor.h"

#include <cstddef>

#include "core/linalg/kernels.h"

namespace condep {
namespace {

// `weighted` has the weights times the values of `a`. The block starts at `out`.
void add_block(const Regressor& a, const Regressor& b, const std::vector<double>& weighted,
               double* out, Eigen::Index stride) {
  const std::size_t rows = weighted.size();
  if (a.values != nullptr && b.values != nullptr) {
    *out = dot(weighted.data(), b.values, rows);
  } else if (a.values != nullptr) {
    for (std::size_t i = 0; i < rows; ++i) out[b.codes[i] * stride] += weighted[i];
  } else if (b.values != nullptr) {
    for (std::size_t i = 0; i < rows; ++i) out[a.codes[i]] += weighted[i] * b.values[i];
  } else {
    for (std::size_t i = 0; i < rows; ++i) out[a.codes[i] + b.codes[i] * stride] += weighted[i];
  }
}

}  // namespace

int total_width(const Regressors& regressors) {
  int width = 0;
  for (const Regressor& regressor : regressors) width += regressor.width;
  return width;
}

Eigen::MatrixXd weighted_products(const Regressors& left, const Regressors& others,
                                  const std::vector<double>& weights) {
  using Values = Eigen::Map<const Eigen::ArrayXd>;
  const int height = total_width(left);
  const int before = total_width(others);
  const auto rows = static_cast<Eigen::Index>(weights.size());
  Eigen::MatrixXd products = Eigen::MatrixXd::Zero(height, before + height);
  std::vector<double> scaled(weights.size());
  Regressors right = others;
  int top = 0;
  for (const Regressor& a : left) {
    if (a.values != nullptr) {
      Eigen::Map<Eigen::ArrayXd>(scaled.data(), rows) =
          Values(weights.data(), rows) * Values(a.values, rows);
    }
    right.push_back(a);
    int column = 0;
    for (const Regressor& b : right) {
      add_block(a, b, a.values != nullptr ? scaled : weights, &products(top, column), height);
      column += b.width;
    }
    top += a.width;
  }
  for (int j = 0; j < height; ++j) {
    for (int i = 0; i < j; ++i) products(i, before + j) = products(j, before + i);
  }
  return products;
}

}  // namespace condep
