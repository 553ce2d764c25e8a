#include "core/independence/scan/distance_correlation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/support/simd.h"

namespace condep {
namespace {

// For each row, the sum of its distances to all rows. The values sum to 0.
Series distance_sums(const Variable& variable) {
  const Series& values = variable.standard_values();
  Series sums = new_series(values.size());
  double surplus = -static_cast<double>(values.size());  // Rows below less rows from here on.
  double below = 0;
  for (const int row : variable.ranked().order) {
    sums[row] = surplus * values[row] - 2 * below;
    below += values[row];
    surplus += 2;
  }
  return sums;
}

// The sum of (x[i] - x[j]) (y[i] - y[j]) over the pairs that rise together, each once. A Fenwick
// tree over the groups of y holds the sums of 1, x, y and x y for the rows with a smaller x.
double concordant_sum(const Variable& x, const Variable& y) {
  const int groups = y.ranked().groups();
  std::vector<std::array<double, kLanes>> nodes(groups + 1);
  return vectorized([&](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    auto* tree = nodes.data();
    const double* xs = x.standard_values().data();
    const double* ys = y.standard_values().data();
    const int* y_group = y.ranked().group.data();
    Pack total{};
    for (const int row : x.ranked().order) {
      const double a = xs[row];
      const double b = ys[row];
      const int group = y_group[row];
      Pack below{};
      for (int node = group; node > 0; node &= node - 1) below += *pack_at<Pack>(tree[node].data());
      total += below * Pack{a * b, -b, -a, 1};
      const Pack point{1, a, b, a * b};
      for (int node = group + 1; node <= groups; node += node & -node) {
        *pack_at<Pack>(tree[node].data()) += point;
      }
    }
    return sum_lanes(total);
  });
}

// n^2 times the squared distance covariance, from the sum of the products of the distances.
double double_centred(double products, const Series& a, const Series& b) {
  const auto n = static_cast<double>(a.size());
  return products - 2 * inner(a, b) / n + total(a) * total(b) / (n * n);
}

}  // namespace

double distance_correlation(const Variable& x, const Variable& y) {
  if (x.is_constant() || y.is_constant()) return 0;
  const auto n = static_cast<double>(x.rows());
  const Series a = distance_sums(x);
  const Series b = distance_sums(y);
  // Over all pairs the signed products sum to n x'y, which gives those of the discordant ones.
  const double signed_sum = n * inner(x.standard_values(), y.standard_values());
  const double covariance = double_centred(2 * (2 * concordant_sum(x, y) - signed_sum), a, b);
  const double variances = double_centred(2 * n, a, a) * double_centred(2 * n, b, b);
  return std::sqrt(std::clamp(covariance / std::sqrt(variances), 0.0, 1.0));
}

}  // namespace condep
