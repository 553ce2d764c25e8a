#pragma once

#include <cstddef>
#include <vector>

#include "core/regression/table_families.h"
#include "core/support/control.h"
#include "core/support/random.h"

namespace condep {

/// Draws the missing values of categories from a DAG's tables. The draws depend on the rows, but
/// not on their order.
class HoleFiller {
 public:
  /// Fills the holes of `rows`, which must outlive this, from each column's own frequencies. Throws
  /// the Failure "empty_column".
  HoleFiller(CategoryRows& rows, Control& control);

  bool has_holes() const { return !holes_.empty(); }

  /// The cases over those that had both columns, at a * columns + b for each b < a.
  std::vector<double> inflations(Control& control) const;

  /// Draws each again, given the rest of its row, by collapsed Gibbs sampling.
  void refill(const std::vector<std::vector<int>>& parents, Control& control);

 private:
  struct Hole {
    int row;
    int node;
  };

  CategoryRows& rows_;
  std::vector<Hole> holes_;
  RandomStream random_{0, 0};
};

}  // namespace condep
