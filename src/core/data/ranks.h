#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace condep {

/// The least and the greatest of some values. NaN is ignored.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

Range range_of(const double* values, std::size_t count);

/// The order and the ties of a column. A group is the rows that hold one value; groups ascend from
/// 0.
struct Ranking {
  static constexpr int kMissing = -1;

  std::vector<int> group;      ///< Of each row, or kMissing.
  std::vector<int> order;      ///< The observed rows, group after group.
  std::vector<int> starts{0};  ///< Where each group starts in `order`, and then the end.

  int rows() const { return static_cast<int>(group.size()); }
  int observed() const { return static_cast<int>(order.size()); }
  int groups() const { return static_cast<int>(starts.size()) - 1; }
  int group_size(int index) const { return starts[index + 1] - starts[index]; }
  int first_row(int index) const { return order[starts[index]]; }
  bool has_ties() const { return groups() < observed(); }
  /// Twice the mid-rank of a group, counted from 1: a whole number.
  int double_rank(int index) const { return starts[index] + starts[index + 1] + 1; }
};

/// NaN is missing, and the rows of a group ascend. Takes linear time, whatever the values.
Ranking rank_values(const double* values, std::size_t count);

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
