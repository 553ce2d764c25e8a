#pragma once

#include <vector>

#include "core/data/ranked_column.h"
#include "core/information/entropy/rank_tree.h"
#include "core/support/control.h"

namespace condep {

/// Counts the rows near a point in some of the dimensions. Only two or more need a tree.
class Subspace {
 public:
  /// The dimensions `first` to `last` - 1 of `columns`.
  void build(const RankedColumns& columns, int first, int last, int workers, Control& control);
  /// As RankTree::count_within(), for points of the whole space.
  void count_within(const RankTree::Leaf& queries, const int* radii, int* counts) const;

 private:
  int first_ = 0;
  int dimensions_ = 0;
  int rows_ = 0;
  bool category_ = false;
  std::vector<int> rows_below_;  // By coordinate, for one dimension.
  RankTree tree_;
};

/// The first estimator of Kraskov, Stoegbauer and Grassberger (2004), which is Frenzel and Pompe's
/// (2007) with given columns and Ross's (2014) with a category. On mid-ranks, and with the joint
/// count taken like the others, it needs no jitter for ties.
class NeighbourInformation {
 public:
  NeighbourInformation(int neighbours, Control& control);

  /// `columns` are complete: x, then any that are given, then y. They have more rows than there
  /// are neighbours. In nats, and possibly negative.
  double estimate(const RankedColumns& columns);

 private:
  double sum_over_leaf(int leaf, int* distances) const;

  int neighbours_;
  Control& control_;
  RankTree joint_;
  Subspace x_and_given_;
  Subspace y_and_given_;
  Subspace given_;
  std::vector<double> digamma_;
  std::vector<double> sums_;
  std::vector<std::vector<int>> distances_;  // By worker.
};

}  // namespace condep
