#include "core/independence/design_correlation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/data/role_variance.h"

namespace condep {
namespace {

// Sums over the cases of one unit. Arrays are for x and for y.
struct UnitSums {
  double cases = 0;
  double product = 0;
  std::array<double, 2> squares{};
  std::array<double, 2> plain{};  // Without the weights.
  std::array<double, 2> levers{};
  std::array<double, 2> lever_squares{};
};

// Sums over the independent units.
struct Spread {
  double units = 0;
  double of_correlation = 0;
  double of_slope = 0;
  std::array<EffectiveUnits, 2> effective;  // With x as the lever, and with y.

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

Spread spread_of_cases(const ResidualPair& pair, const Design& design) {
  Spread spread;
  for_each_pair(pair, [&](std::size_t row, double x, double y) CONDEP_KERNEL {
    const double count = design.count(row);
    const double x_lever = design.weight(row) * x;
    const double y_lever = design.weight(row) * y;
    spread.add(count, pair.correlation, x_lever * y, x_lever * x, y_lever * y);
    spread.effective[0].add(x_lever * x_lever, count);
    spread.effective[1].add(y_lever * y_lever, count);
  });
  return spread;
}

// The mean product of two residuals of one cluster, over the mean square.
double within_correlation(const std::vector<UnitSums>& clusters, std::size_t side, double squares) {
  double cases = 0;
  double pairs = 0;
  double products = -squares;
  for (const UnitSums& sums : clusters) {
    cases += sums.cases;
    pairs += sums.cases * (sums.cases - 1);
    products += sums.plain[side] * sums.plain[side];
  }
  return products > 0 && pairs > 0 ? std::min(1.0, products / pairs * cases / squares) : 0;
}

Spread spread_of_clusters(const ResidualPair& pair, const Design& design) {
  const Codes codes = design.clusters->codes();
  std::vector<UnitSums> clusters(codes.levels);
  std::array<double, 2> squares{};
  for_each_pair(pair, [&](std::size_t row, double x, double y) CONDEP_KERNEL {
    UnitSums& sums = clusters[codes.of_row[row] - codes.lowest];
    const double count = design.count(row);
    const double weight = design.weight(row);
    const std::array<double, 2> values{x, y};
    sums.cases += count;
    sums.product += count * weight * x * y;
#pragma GCC unroll 2
    for (std::size_t side = 0; side < 2; ++side) {
      const double counted = count * values[side];
      const double lever = weight * values[side];
      squares[side] += counted * values[side];
      sums.squares[side] += counted * lever;
      sums.plain[side] += counted;
      sums.levers[side] += count * lever;
      sums.lever_squares[side] += count * lever * lever;
    }
  });
  Spread spread;
  for (const UnitSums& sums : clusters) {
    spread.add(1, pair.correlation, sums.product, sums.squares[0], sums.squares[1]);
  }
  for (std::size_t side = 0; side < 2; ++side) {
    const double alike = within_correlation(clusters, 1 - side, squares[1 - side]);
    for (const UnitSums& sums : clusters) {
      const double together = sums.levers[side] * sums.levers[side];
      spread.effective[side].add((1 - alike) * sums.lever_squares[side] + alike * together);
    }
  }
  return spread;
}

}  // namespace

double set_design_correlation(TestResult& result, const ResidualPair& pair, const Design& design) {
  const Spread spread =
      design.clusters != nullptr ? spread_of_clusters(pair, design) : spread_of_cases(pair, design);
  const double r = pair.correlation;
  const double means = design.series != nullptr ? design.series->levels() : 1;
  const double factor = design.bias.inflation * spread.units / (spread.units - means);
  result.estimate = design.bias.corrected(r);
  result.residual_df = spread.effective[0].df();
  result.interval_df = std::min(result.residual_df, spread.effective[1].df());
  result.std_error = std::abs(r) < 1 ? std::sqrt(factor * spread.of_correlation) / (1 - r * r) : 0;
  return result.estimate == 0 ? 0 : result.estimate / std::sqrt(factor * spread.of_slope);
}

}  // namespace condep
