#include "core/moments/tails.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/linalg/spectrum.h"
#include "core/moments/pair_size.h"

namespace condep {
namespace {

// A pair that would keep more of its rows in a search keeps them all, and so the textbook's test.
constexpr double kNegligibleShare = 0.8;
// With a smaller a z, more than that share is kept for any b.
constexpr double kNegligibleReach = 0.5;

/// The jumps of z: their size a, and b, the share by which those upward outnumber the others.
struct Jumps {
  double size = 0;
  double balance = 0;

  Jumps(const ColumnSummary& x, const ColumnSummary& y, double rows) {
    const double third = x.skewness * y.skewness / std::sqrt(rows);
    const double fourth = std::max(x.kurtosis, 0.0) * std::max(y.kurtosis, 0.0) / rows;
    size = std::sqrt(std::max(fourth, third * third));
    if (size > 0) balance = third / size;
  }
};

/// a z, and a^2 times the deviance, at the saddlepoint u.
struct Saddlepoint {
  double reach;
  double deviance;
  double slope;  ///< of the deviance in u

  Saddlepoint(double u, double b) {
    const double rise = std::exp(u);
    const double sinh = (rise - 1 / rise) / 2;
    const double cosh = (rise + 1 / rise) / 2;
    reach = sinh + b * (cosh - 1);
    deviance = 2 * (u * reach - (cosh - 1) - b * (sinh - u));
    slope = 2 * u * (cosh + b * sinh);
  }
  double share() const { return deviance / (reach * reach); }
};

/// At most 1, also in a tail that is shorter than the normal one.
double share_at_z(const Jumps& jumps, double z) {
  constexpr double kRoundingReach = 1e-3;
  constexpr double kLeastBalance = -0.99;  // At -1 there may be no saddlepoint.
  const double reach = jumps.size * std::abs(z);
  if (reach < kRoundingReach) return 1;
  const double b = std::max(z > 0 ? jumps.balance : -jumps.balance, kLeastBalance);
  const double rise = (reach + b + std::sqrt(reach * (reach + 2 * b) + 1)) / (1 + b);
  return std::min(Saddlepoint(std::log(rise), b).share(), 1.0);
}

/// In the longer tail, since an edge's sign can change during a search. By Newton's method.
double share_at_deviance(const Jumps& jumps, double deviance) {
  constexpr int kSteps = 3;
  const double target = deviance * jumps.size * jumps.size;
  if (target < kNegligibleReach * kNegligibleReach) return 1;
  const double b = std::abs(jumps.balance);
  double u = std::log1p(std::sqrt(target) + target / 6);
  for (int step = 0; step < kSteps; ++step) {
    const Saddlepoint at(u, b);
    u -= at.deviance * std::log(at.deviance / target) / at.slope;
  }
  return Saddlepoint(u, b).share();
}

}  // namespace

void allow_for_tails(SampleMoments& moments, Control& control) {
  const std::vector<ColumnSummary>& columns = moments.columns;
  const auto size = static_cast<int>(columns.size());
  const double n = moments.n;
  const double price = first_edge_price(n, size);
  std::vector<bool> long_tailed(size);
  for (int j = 0; j < size; ++j) long_tailed[j] = columns[j].is_long_tailed(size);
  std::vector<bool> lowered(size);
  bool any_lowered = false;

  std::optional<Eigen::MatrixXd> partial;
  for (int j = 0; j < size; ++j) {
    if (!long_tailed[j]) continue;
    control.check();
    for (int i = 0; i < size; ++i) {
      if (i == j || (i < j && long_tailed[i])) continue;
      const double rows = moments.pair_n.size() == 0 ? n : moments.sparse_pair_n(i, j);
      if (rows < 1) continue;
      const Jumps jumps(columns[i], columns[j], rows);
      const double share = share_at_deviance(jumps, price);
      if (share > kNegligibleShare) continue;
      if (!any_lowered && n > size) partial = partial_correlations(moments.cor, control);
      if (moments.pair_n.size() == 0) {
        moments.pair_n = moments.sparse_pair_n = Eigen::MatrixXd::Constant(size, size, n);
      }
      const double z = std::sqrt(rows) *
                       (partial ? (*partial)(i, j) * std::sqrt(1 - size / n) : moments.cor(i, j));
      moments.pair_n(j, i) = moments.pair_n(i, j) *= share_at_z(jumps, z);
      moments.sparse_pair_n(j, i) = moments.sparse_pair_n(i, j) *= share;
      any_lowered = lowered[i] = lowered[j] = true;
    }
  }
  for (int j = 0; j < size; ++j) {
    if (long_tailed[j] && lowered[j]) moments.long_tailed.push_back(j);
  }
}

}  // namespace condep
