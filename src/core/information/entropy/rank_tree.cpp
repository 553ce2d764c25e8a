#include "core/information/entropy/rank_tree.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "core/support/parallel.h"
#include "core/support/scratch.h"
#include "core/support/simd.h"

namespace condep {
namespace {

// Work on fewer points than this is over too soon to check for an interrupt.
constexpr int kPointsPerCheck = 10000;

// One whole number for each point of a leaf. See UnalignedPack for the second type.
typedef int Lanes __attribute__((vector_size(RankTree::kLeafSize * sizeof(int))));
typedef Lanes UnalignedLanes __attribute__((aligned(sizeof(int)), may_alias));
typedef std::int64_t LanePairs __attribute__((vector_size(sizeof(Lanes))));

CONDEP_INLINE const UnalignedLanes* lanes_at(const int* values) {
  return reinterpret_cast<const UnalignedLanes*>(values);
}
CONDEP_INLINE UnalignedLanes* lanes_at(int* values) {
  return reinterpret_cast<UnalignedLanes*>(values);
}

CONDEP_INLINE void raise_to(Lanes& most, const Lanes& value) { most = most > value ? most : value; }
CONDEP_INLINE void lower_to(Lanes& least, const Lanes& value) {
  least = least < value ? least : value;
}

CONDEP_INLINE bool any(const Lanes& flags) {
  const auto pairs = reinterpret_cast<LanePairs>(flags);
  return (pairs[0] | pairs[1] | pairs[2] | pairs[3]) != 0;
}

CONDEP_INLINE void lanes_in_use(int size, Lanes& flags) {
  flags = Lanes{0, 1, 2, 3, 4, 5, 6, 7} < size;
}

}  // namespace

// Distances from the points of a leaf. With kDimensions above 0 there are that many, and no
// categories, which lets the compiler keep everything in registers.
template <int kDimensions>
struct Ruler {
  RankTree::Leaf from;
  int dimensions;
  const char* is_category;

  // `difference` gives a signed difference along a dimension, where 0 or less is none.
  template <class Difference>
  CONDEP_INLINE void measure(Lanes& distance, const Difference& difference) const {
    distance = Lanes{};
    for (int d = 0; d < (kDimensions > 0 ? kDimensions : dimensions); ++d) {
      Lanes gap;
      const Lanes query = *lanes_at(from.along(d));
      difference(d, query, gap);
      if (kDimensions == 0 && is_category[d] != 0) gap = (gap > 0) & RankTree::kApart;
      raise_to(distance, gap);
    }
  }

  CONDEP_INLINE void to_point(const RankTree::Leaf& leaf, int point, Lanes& distance) const {
    measure(distance, [&](int d, const Lanes& query, Lanes& gap) CONDEP_KERNEL {
      gap = query - leaf.along(d)[point];
      gap = gap < 0 ? -gap : gap;
    });
  }

  CONDEP_INLINE void to_near_side(const int* box, Lanes& distance) const {
    measure(distance, [&](int d, const Lanes& query, Lanes& gap) CONDEP_KERNEL {
      gap = box[2 * d] - query;
      raise_to(gap, query - box[2 * d + 1]);
    });
  }

  CONDEP_INLINE void to_far_side(const int* box, Lanes& distance) const {
    measure(distance, [&](int d, const Lanes& query, Lanes& gap) CONDEP_KERNEL {
      gap = query - box[2 * d];
      raise_to(gap, box[2 * d + 1] - query);
    });
  }
};

// Halves `stretch` again and again, and calls finish() for each part of at most `most_points`.
template <class Finish>
void RankTree::divide(Stretch stretch, int most_points, Control& control, const Finish& finish) {
  if (stretch.size() <= most_points) return finish(stretch);
  if (stretch.size() > kPointsPerCheck) control.check();
  const int middle = middles_[stretch.place] =
      split(stretch.begin, stretch.end, widest_dimension(stretch.begin, stretch.end));
  divide(stretch.before(middle), most_points, control, finish);
  divide(stretch.from(middle), most_points, control, finish);
}

void RankTree::build(RankedColumns::const_iterator first, RankedColumns::const_iterator last,
                     int workers, Control& control) {
  points_ = &combination_.of(first, last);
  const int count = points_->groups();
  dimensions_ = static_cast<int>(last - first);
  stride_ = count + kLeafSize;
  room_for(values_, dimensions_ * stride_);
  room_for(sorted_, dimensions_ * stride_);
  room_for(coordinates_, dimensions_ * stride_);
  room_for(weights_, stride_);
  room_for(spare_, stride_);
  room_for(middles_, stride_);
  is_category_.clear();
  for (int d = 0; d < dimensions_; ++d) {
    if (count > kPointsPerCheck) control.check();
    is_category_.push_back(static_cast<char>(first[d]->category));
    sort_points(*first[d], d);
  }

  const Stretch all{0, count, 0};
  const auto make_leaves = [&](Stretch branch) {
    divide(branch, kLeafSize, control, [this](Stretch leaf) { store_leaf(leaf); });
  };
  if (workers > 1 && count > kPointsPerCheck) {
    branches_.clear();
    divide(all, count / workers + kLeafSize, control,
           [this](Stretch branch) { branches_.push_back(branch); });
    parallel_for(control, branches_.size(), workers,
                 [&](std::size_t task, int) { make_leaves(branches_[task]); });
  } else {
    make_leaves(all);
  }
  nodes_.clear();
  nodes_.reserve(count / kLeafSize * 2 + 2);
  leaves_.clear();
  leaves_.reserve(count / kLeafSize + 1);
  add_node(all, kNone);
}

void RankTree::sort_points(const RankedColumn& column, int dimension) {
  const RankedColumn& points = *points_;
  const bool repeats = points.has_ties();
  const int groups = column.groups();
  const int* order = column.order.data();
  const int* starts = column.starts.data();
  const int* point_of = points.group.data();
  int* values = values_along(dimension);
  int* sorted = sorted_along(dimension);
  for (int g = 0, i = 0; g < groups; ++g) {
    const int value = column.double_rank(g);
    for (const int end = starts[g + 1]; i < end; ++i) {
      const int row = order[i];
      const int point = *sorted = point_of[row];
      values[point] = value;
      sorted += !repeats || points.first_row(point) == row;
    }
  }
}

int RankTree::widest_dimension(int begin, int end) {
  int widest = 0;
  int most_width = 0;
  for (int d = 0; d < dimensions_; ++d) {
    int width = values_along(d)[sorted_along(d)[end - 1]] - values_along(d)[sorted_along(d)[begin]];
    if (is_category_[d] != 0 && width > 0) width = kApart;
    if (width > most_width) most_width = width, widest = d;
  }
  return widest;
}

void RankTree::store_leaf(Stretch leaf) {
  const int* points = sorted_along(0);
  int* weights = weights_.data();
  for (int i = leaf.begin; i < leaf.end; ++i) weights[i] = points_->group_size(points[i]);
  for (int d = 0; d < dimensions_; ++d) {
    const int* values = values_along(d);
    int* coordinates = coordinates_.data() + d * stride_;
    for (int i = leaf.begin; i < leaf.end; ++i) coordinates[i] = values[points[i]];
  }
}

int RankTree::add_node(Stretch stretch, int parent) {
  const int index = static_cast<int>(nodes_.size());
  nodes_.push_back({stretch.begin, stretch.end, parent, kNone, kNone, 0});
  const std::size_t box_size = std::size_t{2} * dimensions_;
  room_for(boxes_, box_size * nodes_.capacity());
  if (stretch.size() <= kLeafSize) {
    leaves_.push_back(index);
    nodes_[index].weight =
        std::accumulate(weights_.data() + stretch.begin, weights_.data() + stretch.end, 0);
    int* box = boxes_.data() + box_size * index;
    for (int d = 0; d < dimensions_; ++d) {
      box[2 * d] = values_along(d)[sorted_along(d)[stretch.begin]];
      box[2 * d + 1] = values_along(d)[sorted_along(d)[stretch.end - 1]];
    }
  } else {
    const int middle = middles_[stretch.place];
    const int first = add_node(stretch.before(middle), index);
    const int second = add_node(stretch.from(middle), index);
    nodes_[index].second_child = second;
    nodes_[index].weight = nodes_[first].weight + nodes_[second].weight;
    const auto box = [&](int node) { return boxes_.data() + box_size * node; };
    for (std::size_t low = 0; low < box_size; low += 2) {
      box(index)[low] = std::min(box(first)[low], box(second)[low]);
      box(index)[low + 1] = std::max(box(first)[low + 1], box(second)[low + 1]);
    }
  }
  nodes_[index].after = static_cast<int>(nodes_.size());
  return index;
}

// Splits near the middle, leaving whole leaves on the left, but never between equal coordinates:
// that would make the two boxes overlap.
int RankTree::split(int begin, int end, int dimension) {
  const int* value = values_along(dimension);
  const int* ascending = sorted_along(dimension);
  int middle = begin + (end - begin + kLeafSize) / (2 * kLeafSize) * kLeafSize;
  const int tied = value[ascending[middle]];
  if (value[ascending[middle - 1]] == tied) {
    const auto end_of_values_below = [&](int limit) {
      const auto is_below = [&](int point) { return value[point] < limit; };
      return static_cast<int>(std::partition_point(ascending + begin, ascending + end, is_below) -
                              ascending);
    };
    const int low = end_of_values_below(tied);
    const int high = end_of_values_below(tied + 1);
    middle = low - begin > end - high ? low : high;
  }

  const int pivot = value[ascending[middle]];
  for (int d = 0; d < dimensions_; ++d) {
    if (d == dimension) continue;
    int* points = sorted_along(d);
    int* left = points + begin;
    int* const spare = spare_.data() + begin;
    int* right = spare;
    for (int i = begin; i < end; ++i) {
      const int point = *left = *right = points[i];
      const bool goes_left = value[point] < pivot;
      left += goes_left;
      right += !goes_left;
    }
    std::copy(spare, right, left);
  }
  return middle;
}

RankTree::Leaf RankTree::points_of(const Node& node) const {
  return {node.end - node.begin, weights_.data() + node.begin, coordinates_.data() + node.begin,
          stride_};
}

// Calls visit(leaf, point) for the points below `top`, but skips each node for which
// enter(node, box) is false.
template <class Enter, class Visit>
CONDEP_INLINE void RankTree::walk(int top, const Enter& enter, const Visit& visit) const {
  const Node* nodes = nodes_.data();
  for (int index = top; index < nodes[top].after;) {
    const Node& node = nodes[index];
    if (!enter(node, boxes_.data() + std::size_t{2} * dimensions_ * index)) {
      index = node.after;
      continue;
    }
    ++index;
    if (node.second_child != kNone) continue;
    const Leaf points = points_of(node);
    for (int point = 0; point < points.size; ++point) visit(points, point);
  }
}

// Searches the leaf itself, then the other child of each ancestor, so that near points come first.
template <int kDimensions, int kCount>
void RankTree::search(int leaf, int count, int* distances) const {
  vectorized([this, leaf, count, distances]() CONDEP_KERNEL {
    const int slots = kCount > 0 ? kCount : count;
    Lanes in_registers[std::max(kCount, 1)];
    UnalignedLanes* nearest = lanes_at(distances);
    if (kCount > 0) nearest = in_registers;
    const Node* nodes = nodes_.data();
    const Ruler<kDimensions> ruler{this->leaf(leaf), dimensions_, is_category_.data()};
    Lanes distance;
    lanes_in_use(ruler.from.size, distance);
#pragma GCC unroll 4
    for (int j = 0; j < slots; ++j) nearest[j] = distance & kApart;

    const auto may_hold_nearer = [&](const Node&, const int* box) CONDEP_KERNEL {
      ruler.to_near_side(box, distance);
      return any(distance < nearest[slots - 1]);
    };
    // Inserts a distance into the sorted list of every lane, without a branch.
    const auto offer = [&](const Leaf& points, int point) CONDEP_KERNEL {
      ruler.to_point(points, point, distance);
      int repeats = std::min(points.weights[point], slots);
      do {
#pragma GCC unroll 4
        for (int j = slots - 1; j > 0; --j) {
          Lanes slot = nearest[j];
          const Lanes before = nearest[j - 1];
          lower_to(slot, distance);
          raise_to(slot, before);
          nearest[j] = slot;
        }
        Lanes first = nearest[0];
        lower_to(first, distance);
        nearest[0] = first;
      } while (--repeats > 0);
    };
    for (int below = leaves_[leaf], next = below;; below = nodes[below].parent) {
      walk(next, may_hold_nearer, offer);
      const int parent = nodes[below].parent;
      if (parent == kNone) break;
      next = below == parent + 1 ? nodes[parent].second_child : parent + 1;
    }
#pragma GCC unroll 4
    for (int j = 0; j < kCount; ++j) *lanes_at(distances + kLeafSize * j) = nearest[j];
  });
}

void RankTree::find_nearest(int leaf, int count, int* distances) const {
  constexpr int kUsualCount = 4;
  if (dimensions_ == 2 && is_category_[0] == 0 && is_category_[1] == 0 && count == kUsualCount) {
    search<2, kUsualCount>(leaf, count, distances);
  } else {
    search<0, 0>(leaf, count, distances);
  }
}

void RankTree::count_within(const Leaf& queries, const int* radii, int* counts) const {
  vectorized([&]() CONDEP_KERNEL {
    const Ruler<0> ruler{queries, dimensions_, is_category_.data()};
    Lanes radius;
    lanes_in_use(queries.size, radius);
    radius &= *lanes_at(radii);
    Lanes total = {};
    Lanes nearest;
    Lanes farthest;
    // A node that is wholly in or wholly out for every lane is counted at once.
    const auto straddles = [&](const Node& node, const int* box) CONDEP_KERNEL {
      ruler.to_near_side(box, nearest);
      ruler.to_far_side(box, farthest);
      const Lanes inside = farthest < radius;
      if (any((nearest < radius) & ~inside)) return true;
      total += inside & node.weight;
      return false;
    };
    walk(0, straddles, [&](const Leaf& points, int point) CONDEP_KERNEL {
      ruler.to_point(points, point, nearest);
      total += (nearest < radius) & points.weights[point];
    });
    *lanes_at(counts) = total;
  });
}

}  // namespace condep
