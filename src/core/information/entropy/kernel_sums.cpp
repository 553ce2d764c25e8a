#include "core/information/entropy/kernel_sums.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/linalg/kernels.h"

namespace condep {
namespace {

// The kernel is below 1e-4 of its peak past this distance.
constexpr double kReach = 4.5;

constexpr double kGridStep = 0.5;
constexpr auto kTaps = static_cast<int>(kReach / kGridStep);

// Costs in nanoseconds, to choose between the two ways.
constexpr double kPairCost = 5;
constexpr double kGridNodeCost = 8;

std::vector<double> direct_sums(const std::vector<double>& points, std::size_t count,
                                Control& control) {
  const std::size_t dimensions = points.size() / count;
  std::vector<double> sums(count);
  for (std::size_t i = 1; i < count; ++i) {
    if (i % 64 == 0) control.check();
    for (std::size_t j = 0; j < i; ++j) {
      double squared = 0;
      for (std::size_t d = 0; d < dimensions; ++d) {
        const double difference = points[i * dimensions + d] - points[j * dimensions + d];
        squared += difference * difference;
      }
      if (squared > kReach * kReach) continue;
      const double weight = std::exp(-squared / 2);
      sums[i] += weight;
      sums[j] += weight;
    }
  }
  return sums;
}

// Linear binning (Wand 1994): each point is shared among the corners of its grid cell, the grid is
// smoothed along one axis at a time, and each point reads its sum back from the same corners.
class BinnedKernel {
 public:
  BinnedKernel(const std::vector<double>& points, std::size_t count)
      : points_(points), count_(count), dimensions_(points.size() / count) {
    for (std::size_t d = 0; d < dimensions_; ++d) {
      double highest = lowest_[d] = points[d];
      for (std::size_t i = d; i < points.size(); i += dimensions_) {
        lowest_[d] = std::min(lowest_[d], points[i]);
        highest = std::max(highest, points[i]);
      }
      strides_[d] = nodes_;
      // Empty nodes at the end of each line let the whole grid be shifted as one array.
      nodes_ *= static_cast<std::size_t>((highest - lowest_[d]) / kGridStep) + 2 + kTaps;
    }
    // Sharing and reading each add a variance of step^2 / 6, so the taps have that much less.
    const double variance = 1 - kGridStep * kGridStep / 3;
    for (int tap = 0; tap <= kTaps; ++tap) {
      taps_[tap] = std::exp(-std::pow(tap * kGridStep, 2) / (2 * variance)) / std::sqrt(variance);
    }
  }

  double cost() const { return kGridNodeCost * static_cast<double>(nodes_ * dimensions_); }

  std::vector<double> sums(Control& control) const {
    std::vector<double> grid(nodes_);
    for (std::size_t i = 0; i < count_; ++i) {
      for_each_corner(i, [&](std::size_t node, double share) { grid[node] += share; });
    }
    for (std::size_t d = 0; d < dimensions_; ++d) grid = smooth(grid, strides_[d], control);
    std::vector<double> sums(count_);
    for (std::size_t i = 0; i < count_; ++i) {
      double sum = -own_weight(i);
      for_each_corner(i, [&](std::size_t node, double share) { sum += share * grid[node]; });
      sums[i] = std::max(sum, 0.0);
    }
    return sums;
  }

 private:
  double position(std::size_t point, std::size_t d) const {
    return (points_[point * dimensions_ + d] - lowest_[d]) / kGridStep;
  }

  template <class Visit>
  void for_each_corner(std::size_t point, const Visit& visit) const {
    std::array<std::size_t, 1 << kMostGridDimensions> nodes{0};
    std::array<double, 1 << kMostGridDimensions> shares{1};
    std::size_t corners = 1;
    for (std::size_t d = 0; d < dimensions_; ++d, corners *= 2) {
      const auto below = static_cast<std::size_t>(position(point, d));
      const double above = position(point, d) - static_cast<double>(below);
      for (std::size_t c = 0; c < corners; ++c) {
        nodes[c] += below * strides_[d];
        nodes[corners + c] = nodes[c] + strides_[d];
        shares[corners + c] = shares[c] * above;
        shares[c] *= 1 - above;
      }
    }
    for (std::size_t c = 0; c < corners; ++c) visit(nodes[c], shares[c]);
  }

  // What a point reads back of its own share.
  double own_weight(std::size_t point) const {
    double weight = 1;
    for (std::size_t d = 0; d < dimensions_; ++d) {
      const double above = position(point, d) - std::trunc(position(point, d));
      weight *= taps_[0] - 2 * above * (1 - above) * (taps_[0] - taps_[1]);
    }
    return weight;
  }

  std::vector<double> smooth(const std::vector<double>& grid, std::size_t stride,
                             Control& control) const {
    std::vector<double> result(nodes_);
    for (int tap = 0; tap <= kTaps; ++tap) {
      control.check();
      const std::size_t shift = tap * stride;
      add_scaled(result.data() + shift, taps_[tap], grid.data(), nodes_ - shift);
      if (tap > 0) add_scaled(result.data(), taps_[tap], grid.data() + shift, nodes_ - shift);
    }
    return result;
  }

  const std::vector<double>& points_;
  std::size_t count_;
  std::size_t dimensions_;
  std::size_t nodes_ = 1;
  std::array<double, kMostGridDimensions> lowest_{};
  std::array<std::size_t, kMostGridDimensions> strides_{};
  std::array<double, kTaps + 1> taps_{};
};

}  // namespace

std::vector<double> kernel_sums(const std::vector<double>& points, std::size_t count,
                                Control& control) {
  const auto others = static_cast<double>(count - 1);
  if (points.empty()) return std::vector<double>(count, others);
  if (points.size() <= kMostGridDimensions * count) {
    const BinnedKernel binned(points, count);
    if (binned.cost() < kPairCost * others * others / 2) return binned.sums(control);
  }
  return direct_sums(points, count, control);
}

}  // namespace condep
