#pragma once

#include <cstddef>
#include <vector>

#include "core/data/ranked_column.h"
#include "core/support/control.h"
#include "core/support/simd.h"

namespace condep {

/// A k-d tree of the distinct rows of some complete columns, each weighted by its repeats.
///
/// The distance between two rows is the largest difference of doubled mid-ranks over the columns,
/// or kApart if a category differs. Searches answer for a whole leaf at once, one point to each
/// lane of a vector.
class RankTree {
 public:
  static constexpr int kLeafSize = 8;
  static constexpr int kApart = 1 << 30;

  /// The points of one leaf. Lanes from `size` on hold other points, and are to be ignored.
  struct Leaf {
    int size;
    const int* weights;
    const int* coordinates;
    std::size_t stride;  ///< From a point's coordinate to its next.

    const int* along(int dimension) const { return coordinates + dimension * stride; }
    Leaf from_dimension(int dimension) const { return {size, weights, along(dimension), stride}; }
  };

  /// The tree is the same for any number of `workers`, which is from Control::workers().
  void build(RankedColumns::const_iterator first, RankedColumns::const_iterator last, int workers,
             Control& control);

  int leaves() const { return static_cast<int>(leaves_.size()); }
  Leaf leaf(int index) const { return points_of(nodes_[leaves_[index]]); }

  /// Sets distances[kLeafSize * j + lane] to the distance from a point of a leaf to its j-th
  /// nearest row, for j below `count`. The point itself comes first; kApart fills up the rest.
  void find_nearest(int leaf, int count, int* distances) const;

  /// Counts the rows that are strictly nearer than radii[lane] to each of `queries`, which may
  /// belong to another tree.
  void count_within(const Leaf& queries, const int* radii, int* counts) const;

 private:
  static constexpr int kNone = -1;

  /// Nodes are stored parent first, so that the first child follows its parent.
  struct Node {
    int begin;
    int end;
    int parent;
    int second_child;  // kNone in a leaf.
    int after;         // The next node that is not below this one.
    int weight;
  };

  /// The points of a node that is yet to be made, and the place in middles_ for its split: the end
  /// of a first child and the start of a second, which no other node that splits has.
  struct Stretch {
    int begin;
    int end;
    int place;

    int size() const { return end - begin; }
    Stretch before(int middle) const { return {begin, middle, middle - 1}; }
    Stretch from(int middle) const { return {middle, end, middle}; }
  };

  Leaf points_of(const Node& node) const;
  int* sorted_along(int dimension) { return sorted_.data() + dimension * stride_; }
  int* values_along(int dimension) { return values_.data() + dimension * stride_; }
  void sort_points(const RankedColumn& column, int dimension);
  template <class Finish>
  void divide(Stretch stretch, int most_points, Control& control, const Finish& finish);
  int widest_dimension(int begin, int end);
  int split(int begin, int end, int dimension);
  void store_leaf(Stretch leaf);
  int add_node(Stretch stretch, int parent);

  template <class Enter, class Visit>
  CONDEP_INLINE void walk(int top, const Enter& enter, const Visit& visit) const;
  template <int kDimensions, int kCount>
  void search(int leaf, int count, int* distances) const;

  int dimensions_ = 0;
  std::size_t stride_ = 0;
  std::vector<char> is_category_;
  std::vector<Node> nodes_;
  std::vector<int> boxes_;  // By node and dimension, the lowest and the highest coordinate.
  std::vector<int> leaves_;
  std::vector<int> coordinates_;  // By dimension, in the order of the leaves.
  std::vector<int> weights_;

  // For building.
  Combination combination_;
  const RankedColumn* points_ = nullptr;
  std::vector<int> values_;  // By dimension and point.
  std::vector<int> sorted_;  // By dimension, the points of each node in ascending order.
  std::vector<int> spare_;
  std::vector<int> middles_;
  std::vector<Stretch> branches_;  // The threads' tasks.
};

}  // namespace condep
