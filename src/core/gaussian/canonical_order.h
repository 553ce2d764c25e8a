#pragma once

#include <vector>

#include "core/graph/undirected.h"
#include "core/linalg/eigen.h"
#include "core/support/control.h"

namespace condep {

/// An order of the variables that their correlations decide, the most correlated first. A method
/// whose answer depends on the order works in this one, so that the columns' order cannot matter.
class CanonicalOrder {
 public:
  CanonicalOrder(const Eigen::MatrixXd& cor, Control& control);

  /// From the order of the columns into this one. An empty matrix stays empty.
  Eigen::MatrixXd apply(const Eigen::MatrixXd& square, Control& control) const;
  UndirectedGraph apply(const UndirectedGraph& graph) const;

  /// And back.
  void undo(const Eigen::MatrixXd& square, Eigen::MatrixXd& result, Control& control) const;
  UndirectedGraph undo(const UndirectedGraph& graph) const;
  Pair undo(Pair pair) const;
  int undo(int place) const { return column_at_[place]; }

 private:
  std::vector<int> column_at_;
  std::vector<int> place_of_;
};

}  // namespace condep
