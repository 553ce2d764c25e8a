#pragma once

#include <cstddef>
#include <vector>

namespace condep {

/// The positions of the values that are not NaN, from the smallest value to the largest.
/// Equal values come in no promised order.
std::vector<int> order(const double* values, std::size_t count);

/// Van der Waerden's scores, qnorm(rank / (n + 1)), tabulated once for all columns of n values.
class NormalScores {
 public:
  explicit NormalScores(std::size_t count);
  double operator()(double mid_rank) const {
    return by_half_rank_[static_cast<std::size_t>(2 * mid_rank)];
  }

 private:
  std::vector<double> by_half_rank_;
};

}  // namespace condep
