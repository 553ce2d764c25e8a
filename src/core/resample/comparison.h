#pragma once

// A permutation test of whether groups have the same partial correlations.
//
// The contrasts are each pair's partial correlation, each node's strength in the pooled graph, and
// the signed sum of that graph's edges. The statistic of each is its squared t between two groups,
// averaged over the pairs of groups. Its variance comes from the influence of the units that the
// groups hold after each permutation, so that the test keeps its level where the groups differ in
// other ways (Chung and Romano 2013). bench/studies/compare.R checks that.

#include <cstddef>
#include <vector>

#include "core/graph/undirected.h"
#include "core/resample/group_design.h"
#include "core/resample/group_rows.h"

namespace condep {

class Comparison {
 public:
  /// `edges` are those of the pooled graph, with `from` before `to`. Throws as GroupRows does.
  Comparison(const std::vector<GroupData>& groups, CorMethod method, const std::vector<Pair>& edges,
             RandomStream& random, Control& control);

  /// The statistic of every pair, by `from` and then `to`, and then of every node.
  const std::vector<double>& statistics() const { return statistics_; }
  /// The largest statistic of a pair, their sum over the pooled edges, and that of the signed sum.
  const std::vector<double>& overall() const { return overall_; }

  /// For each group, the mean variance of a pair in large samples.
  const std::vector<double>& noise() const { return noise_; }

  /// Makes `count` permutations in one pass over the rows. Gives, for each of statistics(), how
  /// many of them reach it; then the same for the largest among it and the smaller ones of its kind
  /// (Westfall and Young 1993); then overall() of each one whose correlations are not singular.
  std::vector<double> permute(std::size_t count, RandomStream& random, Control& control) const;

 private:
  /// A group's value of every contrast, and its variance.
  struct Contrasts {
    std::vector<double> values;
    std::vector<double> variances;
    double inflation;  ///< of the variances, for few rows
  };

  std::size_t contrasts() const { return pairs_.size() + at_.size + 1; }
  /// The sums of some cells are their RowSums, and then each contrast's squared influences.
  std::size_t width() const { return at_.end() + contrasts(); }

  void describe_cell(std::size_t cell, double* sums, double* influences, Control& control) const;
  Eigen::MatrixXd observed_sums(Control& control);
  std::vector<Eigen::MatrixXd> permuted_sums(std::size_t count, RandomStream& random,
                                             Control& control) const;
  std::vector<double> values_of(const Eigen::MatrixXd& precision) const;
  /// Empty if a group's correlations are singular.
  std::vector<Contrasts> contrasts_of(const Eigen::MatrixXd& sums, bool is_observed,
                                      Control& control) const;
  std::vector<double> statistics_of(const std::vector<Contrasts>& groups,
                                    const Eigen::MatrixXd& sums) const;
  std::vector<double> overall_of(const std::vector<double>& statistics) const;
  void use_own_estimates(std::vector<Contrasts>& groups, Control& control) const;

  GroupRows rows_;
  GroupDesign design_;
  RowSums at_;
  std::vector<double> spent_;
  std::vector<Pair> pairs_;
  std::vector<std::size_t> edges_;  ///< places among the pairs
  /// For two groups, the units with a cell in both; for each contrast, the mean product of the
  /// influences of two cells of one unit. No permutation changes either.
  Eigen::MatrixXd shared_units_;
  std::vector<double> shared_influence_;
  Eigen::VectorXd total_;
  Eigen::Index largest_group_ = 0;
  std::vector<double> statistics_;
  std::vector<double> overall_;
  std::vector<double> noise_;
  std::vector<std::size_t> rising_;  ///< the pairs by their statistics, and then the nodes
};

}  // namespace condep
