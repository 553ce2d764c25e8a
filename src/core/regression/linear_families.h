#pragma once

#include <vector>

#include "core/moments/moments.h"
#include "core/regression/families.h"

namespace condep {

/// Scores a family by least squares: n log det(residual correlations), and log n for each slope.
/// A node is one column, or the block of a category's indicators (Andrews, Ramsey and Cooper 2019).
///
/// The k-th predictor's prices are raised by n / (n - k - 1.5), which is Bartlett's correction for
/// few rows. An edge whose pair has an effective sample size m pays n / m times the first price.
class LinearFamilies final : public Families {
 public:
  /// `starts` has the first column of each node, and then the number of columns. `moments` must
  /// outlive this.
  LinearFamilies(const Moments& moments, std::vector<int> starts, FamilyPrices prices);

  int size() const override { return static_cast<int>(starts_.size()) - 1; }
  double cases() const override { return moments_.n; }
  double signature(int node) const override { return moments_.cor.col(starts_[node]).lpNorm<1>(); }
  double nanoseconds() const override { return 2000 + 30.0 * starts_.back(); }
  FamilyFit fit(int node, const std::vector<int>& parents) const override;

 private:
  int width(int node) const { return starts_[node + 1] - starts_[node]; }
  /// Of a node of `own` columns with so many `parents`, which have so many `columns`.
  double price(int own, int parents, int columns) const {
    return parent_prices_[parents] + slope_prices_[own + columns] - slope_prices_[own] -
           slope_prices_[columns];
  }
  double surcharge(int parent, int node) const {
    return surcharges_.size() == 0 ? 0 : surcharges_(parent, node);
  }
  void set_surcharges();

  const Moments& moments_;
  std::vector<int> starts_;
  Eigen::VectorXd squares_;
  std::vector<double> parent_prices_;  ///< by the number of parents
  std::vector<double> slope_prices_;   ///< of all the slopes among so many columns
  Eigen::MatrixXd surcharges_;         ///< empty, or for each pair of nodes
};

}  // namespace condep
