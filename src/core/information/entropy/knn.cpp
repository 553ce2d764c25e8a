#include "core/information/entropy/knn.h"

#include <algorithm>
#include <numeric>

#include "core/support/distributions.h"
#include "core/support/parallel.h"
#include "core/support/scratch.h"

namespace condep {
namespace {

constexpr int kLeafSize = RankTree::kLeafSize;
constexpr int kLeavesPerTask = 16;
constexpr double kNanosecondsPerPoint = 50;
constexpr double kNanosecondsPerNeighbour = 20;

}  // namespace

void Subspace::build(const RankedColumns& columns, int first, int last, int workers,
                     Control& control) {
  first_ = first;
  dimensions_ = last - first;
  rows_ = columns.front()->rows();
  if (dimensions_ > 1)
    tree_.build(columns.begin() + first, columns.begin() + last, workers, control);
  if (dimensions_ != 1) return;

  const RankedColumn& column = *columns[first];
  category_ = column.category;
  int* rows_below = room_for(rows_below_, 2 * rows_ + 2);
  const int* starts = column.starts.data();
  int coordinate = 0;
  for (int g = 0, groups = column.groups(); g < groups; ++g) {
    // Doubled mid-ranks are at least 2 apart, and exactly that without ties.
    const int below = rows_below[coordinate] = rows_below[coordinate + 1] = starts[g];
    const int end = column.double_rank(g) + 1;
    for (coordinate += 2; coordinate < end; ++coordinate) rows_below[coordinate] = below;
  }
  std::fill(rows_below + coordinate, rows_below + 2 * rows_ + 2, rows_);
}

void Subspace::count_within(const RankTree::Leaf& queries, const int* radii, int* counts) const {
  if (dimensions_ == 0) {
    std::fill_n(counts, kLeafSize, rows_);
  } else if (dimensions_ == 1) {
    for (int lane = 0; lane < queries.size; ++lane) {
      const int centre = queries.along(first_)[lane];
      const int radius = category_ ? 1 : radii[lane];
      counts[lane] = rows_below_[std::min(centre + radius, 2 * rows_ + 1)] -
                     rows_below_[std::max(centre - radius + 1, 0)];
    }
  } else {
    tree_.count_within(queries.from_dimension(first_), radii, counts);
  }
}

NeighbourInformation::NeighbourInformation(int neighbours, Control& control)
    : neighbours_(neighbours), control_(control), digamma_{0, digamma(1)} {}

// Every count includes the point itself.
double NeighbourInformation::sum_over_leaf(int leaf, int* distances) const {
  const RankTree::Leaf points = joint_.leaf(leaf);
  joint_.find_nearest(leaf, neighbours_ + 1, distances);
  int radii[kLeafSize] = {};
  int in_joint[kLeafSize] = {};
  for (int lane = 0; lane < points.size; ++lane) {
    const auto distance_to = [&](int neighbour) { return distances[kLeafSize * neighbour + lane]; };
    // A category with too few members offers the farthest that it has.
    int last = neighbours_;
    while (last > 1 && distance_to(last) == RankTree::kApart) --last;
    const int radius = distance_to(last);
    int inside = 0;
    for (int neighbour = 0; neighbour < last; ++neighbour)
      inside += distance_to(neighbour) < radius;
    // Within a radius of 1 lie the exact ties.
    radii[lane] = std::max(radius, 1);
    in_joint[lane] = radius == 0 ? points.weights[lane] : inside;
  }

  int in_x[kLeafSize];
  int in_y[kLeafSize];
  int in_given[kLeafSize];
  x_and_given_.count_within(points, radii, in_x);
  y_and_given_.count_within(points, radii, in_y);
  given_.count_within(points, radii, in_given);
  double sum = 0;
  for (int lane = 0; lane < points.size; ++lane) {
    sum += points.weights[lane] * ((digamma_[in_joint[lane]] + digamma_[in_given[lane]]) -
                                   (digamma_[in_x[lane]] + digamma_[in_y[lane]]));
  }
  return sum;
}

double NeighbourInformation::estimate(const RankedColumns& columns) {
  const int rows = columns.front()->rows();
  const int dimensions = static_cast<int>(columns.size());
  const int known = static_cast<int>(digamma_.size()) - 1;
  double* digammas = room_for(digamma_, rows + 1);
  double latest = digammas[known];
  for (int i = known; i < rows; ++i) digammas[i + 1] = latest += 1.0 / i;

  const double work =
      (kNanosecondsPerPoint + kNanosecondsPerNeighbour * neighbours_) * rows * (dimensions - 1);
  const int workers = control_.workers(rows / (kLeafSize * kLeavesPerTask), work);
  joint_.build(columns.begin(), columns.end(), workers, control_);
  control_.check();
  x_and_given_.build(columns, 0, dimensions - 1, workers, control_);
  y_and_given_.build(columns, 1, dimensions, workers, control_);
  given_.build(columns, 1, dimensions - 1, workers, control_);

  // Tasks of a fixed size make the sum the same on any number of threads.
  const int tasks = (joint_.leaves() + kLeavesPerTask - 1) / kLeavesPerTask;
  room_for(distances_, workers);
  sums_.assign(tasks, 0);
  Progress progress(control_, "Finding neighbours", tasks);
  parallel_for(
      control_, tasks, std::min(workers, tasks), [this, &progress](std::size_t task, int worker) {
        // Two spare slots keep the buffers of two threads out of one cache line.
        int* distances = room_for(distances_[worker], std::size_t{kLeafSize} * (neighbours_ + 3));
        const int first = static_cast<int>(task) * kLeavesPerTask;
        const int last = std::min(first + kLeavesPerTask, joint_.leaves());
        double sum = 0;
        for (int leaf = first; leaf < last; ++leaf) sum += sum_over_leaf(leaf, distances);
        sums_[task] = sum;
        progress.advance();
      });
  return std::accumulate(sums_.begin(), sums_.end(), 0.0) / rows;
}

}  // namespace condep
