#include "core/moments/bivariate_normal.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/support/distributions.h"

namespace condep {
namespace {

// Five-point Gauss-Legendre rule on [-1, 1].
constexpr std::array<double, 5> kNodes = {-0.9061798459386640, -0.5384693101056831, 0.0,
                                          0.5384693101056831, 0.9061798459386640};
constexpr std::array<double, 5> kWeights = {0.2369268850561891, 0.4786286704993665,
                                            0.5688888888888889, 0.4786286704993665,
                                            0.2369268850561891};

// The integrand is singular at a right angle, so a panel spans at most this share of its distance
// from there.
constexpr double kPanelShare = 0.25;

/// The derivative in the angle of P(X <= h, Y <= k).
double corner_slope(double h, double k, double sine, double cosine_squared) {
  return std::exp((h * k * sine - (h * h + k * k) / 2) / cosine_squared) / (2 * kPi);
}

}  // namespace

BivariateCells::BivariateCells(const Levels& rows, const Levels& columns)
    : rows_(rows), columns_(columns) {
  probabilities_.reserve(rows.shares.size() * columns.shares.size());
  for (const double column_share : columns.shares) {
    for (const double row_share : rows.shares) probabilities_.push_back(row_share * column_share);
  }
}

void BivariateCells::move_to(double angle) {
  while (angle_ != angle) {
    const double reach = kPanelShare * (kPi / 2 - std::abs(angle_));
    const double next = std::clamp(angle, angle_ - reach, angle_ + reach);
    integrate(angle_, next);
    angle_ = next;
  }
  update_derivatives();
}

void BivariateCells::integrate(double from, double to) {
  const double half_width = (to - from) / 2;
  for (std::size_t node = 0; node < kNodes.size(); ++node) {
    const double sine = std::sin(from + half_width * (1 + kNodes[node]));
    for (std::size_t column = 0; column < columns_.cuts.size(); ++column) {
      for (std::size_t row = 0; row < rows_.cuts.size(); ++row) {
        const double slope =
            corner_slope(rows_.cuts[row], columns_.cuts[column], sine, 1 - sine * sine);
        add_corner(probabilities_, row, column, half_width * kWeights[node] * slope);
      }
    }
  }
}

void BivariateCells::update_derivatives() {
  slopes_.assign(probabilities_.size(), 0);
  curvatures_.assign(probabilities_.size(), 0);
  const double sine = std::sin(angle_);
  const double cosine = std::cos(angle_);
  for (std::size_t column = 0; column < columns_.cuts.size(); ++column) {
    for (std::size_t row = 0; row < rows_.cuts.size(); ++row) {
      const double h = rows_.cuts[row];
      const double k = columns_.cuts[column];
      const double slope = corner_slope(h, k, sine, cosine * cosine);
      const double growth = (h - k * sine) * (k - h * sine) / (cosine * cosine * cosine);
      add_corner(slopes_, row, column, slope);
      add_corner(curvatures_, row, column, slope * growth);
    }
  }
}

// A change of the distribution function at a corner enters the four cells that meet there.
void BivariateCells::add_corner(std::vector<double>& cells, std::size_t row, std::size_t column,
                                double value) const {
  const std::size_t height = rows_.shares.size();
  const std::size_t cell = row + column * height;
  cells[cell] += value;
  cells[cell + 1] -= value;
  cells[cell + height] -= value;
  cells[cell + height + 1] += value;
}

}  // namespace condep
