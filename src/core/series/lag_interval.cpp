#include "core/series/lag_interval.h"

#include <algorithm>
#include <cmath>

namespace condep {

double reach_for_selection(double gain, double price, double errors) {
  const auto above = [](double z) { return std::erfc(z / std::sqrt(2.0)) / 2; };
  const double bar = std::sqrt(std::max(price, 0.0));
  const double seen = std::max(std::sqrt(std::max(gain, 0.0)), bar);
  // Bisects for the mean under which 2.5% of the listed statistics would be so high.
  constexpr int kBisections = 40;
  double low = -kIntervalErrors;
  double high = seen - kIntervalErrors;
  for (int step = 0; step < kBisections; ++step) {
    const double mean = (low + high) / 2;
    const double share = above(seen - mean) / (above(bar - mean) + above(bar + mean));
    (share < above(kIntervalErrors) ? low : high) = mean;
  }
  // The slope may stand out more than the statistic that chose it. If that could be 0, so can it.
  const double stretch = 1 + std::max(errors - seen, 0.0) / std::max(seen - kIntervalErrors, 1.0);
  return stretch * (seen - kIntervalErrors - high);
}

// The bias over the standard error, if the slope were at the interval's end (as in Stock 1991).
double reach_for_persistence(double high, double error, double rows, bool has_trend) {
  // Gives Dickey and Fuller's 2.5% points at a slope of 1: -3.12, and -3.66 with a trend.
  constexpr double kSpreadOfWalk = 12;
  constexpr int kRounds = 5;
  double reach = 0;
  for (int round = 0; round < kRounds; ++round) {
    const double slope = std::clamp(high + reach * error, -1.0, 1.0);
    const double bias = std::max(has_trend ? 2 + 4 * slope : 1 + 3 * slope, 0.0);
    reach = bias / std::sqrt(rows * (1 - slope * slope) + kSpreadOfWalk);
  }
  return reach;
}

double magnified(double error, double most, const std::function<double(double move)>& correction) {
  constexpr int kMostSteps = 30;
  constexpr double kSettledShare = 0.01;
  double move = error;
  for (int step = 0; step < kMostSteps && std::abs(move) < most; ++step) {
    const double further = (error + correction(move) - move) / error;
    if (!(further > kSettledShare)) break;
    move += further * error;
  }
  return std::max(std::abs(error), std::min(std::abs(move), most));
}

}  // namespace condep
