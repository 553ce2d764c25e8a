#pragma once

#include <cstddef>
#include <vector>

namespace condep {

/// The standard normal line cut into ordered levels.
struct Levels {
  std::vector<double> cuts;    ///< finite and increasing; one fewer than the levels
  std::vector<double> shares;  ///< the probability of each level
};

/// The cell probabilities of a standard bivariate normal pair that is cut into levels, followed
/// as its correlation sin(angle) moves away from 0. Cells are in column-major order.
///
/// The derivative of the distribution function in the angle is elementary (Sheppard's formula),
/// so each move costs one short quadrature, and the small moves that end a search cost least.
class BivariateCells {
 public:
  BivariateCells(const Levels& rows, const Levels& columns);

  /// `angle` lies strictly between -pi / 2 and pi / 2.
  void move_to(double angle);

  double angle() const { return angle_; }
  const std::vector<double>& probabilities() const { return probabilities_; }
  /// First and second derivatives of the probabilities in the angle.
  const std::vector<double>& slopes() const { return slopes_; }
  const std::vector<double>& curvatures() const { return curvatures_; }

 private:
  void integrate(double from, double to);
  void update_derivatives();
  void add_corner(std::vector<double>& cells, std::size_t row, std::size_t column,
                  double value) const;

  const Levels& rows_;
  const Levels& columns_;
  double angle_ = 0;
  std::vector<double> probabilities_;
  std::vector<double> slopes_;
  std::vector<double> curvatures_;
};

}  // namespace condep
