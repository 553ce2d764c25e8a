#include "core/independence/scan/xi.h"

#include <cstddef>
#include <vector>

namespace condep {
namespace {

// The sum of |a - b| over all a in [first, middle) and b in [middle, last), which are each sorted.
double distances_between(const double* first, const double* middle, const double* last) {
  double a_total = 0;
  for (const double* a = first; a != middle; ++a) a_total += *a;
  double sum = 0;
  double a_below = 0;
  const double* a = first;
  for (const double* b = middle; b != last; ++b) {
    while (a != middle && *a < *b) a_below += *a++;
    sum += *b * static_cast<double>((a - first) - (middle - a)) + a_total - 2 * a_below;
  }
  return sum;
}

// The sum of |a - b| over the pairs within a sorted range.
double distances_within(const double* first, const double* last) {
  double sum = 0;
  for (const double* a = first; a != last; ++a) {
    sum += *a * static_cast<double>((a - first) - (last - a - 1));
  }
  return sum;
}

}  // namespace

double xi_correlation(const RankedColumn& x, const RankedColumn& y) {
  RankedColumn cells;
  std::vector<double> ranks;  // How many y are at most this row's, in order of x and then of y.
  ranks.reserve(x.rows());
  for (const int row : combine(x, y, cells).order) ranks.push_back(y.starts[y.group[row] + 1]);

  // In a random order, m tied rows make m - 1 steps between random pairs of them, and one step
  // from a random row of the group before.
  double steps = 0;
  const auto start = [&](int group) { return ranks.data() + x.starts[group]; };
  for (int group = 0; group < x.groups(); ++group) {
    const double size = x.group_size(group);
    if (size > 1) steps += 2 * distances_within(start(group), start(group + 1)) / size;
    if (group == 0) continue;
    steps += distances_between(start(group - 1), start(group), start(group + 1)) /
             (size * x.group_size(group - 1));
  }

  const double n = y.rows();
  double spread = 0;
  for (int group = 0; group < y.groups(); ++group) {
    spread += y.group_size(group) * (n - y.starts[group]) * y.starts[group];
  }
  return 1 - n * steps / (2 * spread);
}

}  // namespace condep
