#include "core/independence/design_correlation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/data/role_variance.h"

namespace condep {
namespace {

// Sums over the independent units.
struct ProductSpread {
  double units = 0;
  double of_correlation = 0;
  double of_slope = 0;
  std::array<double, 2> df{};  // With x as the lever, and with y.

  // Both influences have the mean 0.
  void add(double count, double r, double product, double x_square, double y_square) {
    const double on_correlation = product - r * (x_square + y_square) / 2;
    const double on_slope = product - r * x_square;
    units += count;
    of_correlation += count * on_correlation * on_correlation;
    of_slope += count * on_slope * on_slope;
  }
};

template <class Body>
void for_each_pair(const ResidualPair& pair, const Body& body) {
  std::array<double, ResidualPair::kBlockRows> x;
  std::array<double, ResidualPair::kBlockRows> y;
  for (std::size_t first = 0; first < pair.rows; first += x.size()) {
    const std::size_t count = std::min(x.size(), pair.rows - first);
    pair.fill(first, count, x.data(), y.data());
    for (std::size_t i = 0; i < count; ++i) body(first + i, x[i], y[i]);
  }
}

ProductSpread spread_of_cases(const ResidualPair& pair, const Design& design) {
  ProductSpread spread;
  std::array<EffectiveUnits, 2> effective;
  for_each_pair(pair, [&](std::size_t row, double x, double y) CONDEP_KERNEL {
    const double count = design.count(row);
    const double x_lever = design.weight(row) * x;
    const double y_lever = design.weight(row) * y;
    spread.add(count, pair.correlation, x_lever * y, x_lever * x, y_lever * y);
    effective[0].add(x_lever * x_lever, count);
    effective[1].add(y_lever * y_lever, count);
  });
  spread.df = {effective[0].df(), effective[1].df()};
  return spread;
}

ProductSpread spread_of_clusters(const ResidualPair& pair, const Design& design) {
  const Codes codes = design.clusters->codes();
  std::vector<std::array<double, 3>> products(codes.levels);
  std::vector<LeverSums> by_x(codes.levels);
  std::vector<LeverSums> by_y(codes.levels);
  for_each_pair(pair, [&](std::size_t row, double x, double y) CONDEP_KERNEL {
    const int cluster = codes.of_row[row] - codes.lowest;
    const double count = design.count(row);
    const double x_lever = design.weight(row) * x;
    const double y_lever = design.weight(row) * y;
    products[cluster][0] += count * x_lever * y;
    products[cluster][1] += count * x_lever * x;
    products[cluster][2] += count * y_lever * y;
    by_x[cluster].add(count, x_lever, y);
    by_y[cluster].add(count, y_lever, x);
  });
  ProductSpread spread;
  for (const auto& sums : products) spread.add(1, pair.correlation, sums[0], sums[1], sums[2]);
  spread.df = {cluster_df(by_x), cluster_df(by_y)};
  return spread;
}

}  // namespace

double set_design_correlation(TestResult& result, const ResidualPair& pair, const Design& design) {
  const ProductSpread spread =
      design.clusters != nullptr ? spread_of_clusters(pair, design) : spread_of_cases(pair, design);
  const double r = pair.correlation;
  const double means = design.series != nullptr ? design.series->levels() : 1;
  const double factor = design.bias.inflation * spread.units / (spread.units - means);
  result.estimate = design.bias.corrected(r);
  result.residual_df = spread.df[0];
  result.interval_df = std::min(result.residual_df, spread.df[1]);
  result.std_error = std::abs(r) < 1 ? std::sqrt(factor * spread.of_correlation) / (1 - r * r) : 0;
  return result.estimate == 0 ? 0 : result.estimate / std::sqrt(factor * spread.of_slope);
}

}  // namespace condep
