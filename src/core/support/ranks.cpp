#include "core/support/ranks.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

#include "core/support/distributions.h"

namespace condep {
namespace {

struct Entry {
  double value;
  int position;
};

// Pattern-defeating quicksort is faster on sorted and tied input than on shuffled input.
std::vector<Entry> sorted_entries(const double* values, std::size_t count) {
  std::vector<Entry> entries;
  entries.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (!std::isnan(values[i])) entries.push_back({values[i], static_cast<int>(i)});
  }
  boost::sort::pdqsort_branchless(entries.begin(), entries.end(),
                                  [](const Entry& a, const Entry& b) { return a.value < b.value; });
  return entries;
}

}  // namespace

std::vector<int> order(const double* values, std::size_t count) {
  const std::vector<Entry> entries = sorted_entries(values, count);
  std::vector<int> positions(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) positions[i] = entries[i].position;
  return positions;
}

NormalScores::NormalScores(std::size_t count) : by_half_rank_(2 * count + 2) {
  const std::size_t end = by_half_rank_.size();
  for (std::size_t half_rank = 2; half_rank <= count; ++half_rank) {
    const double score = normal_quantile(static_cast<double>(half_rank) / static_cast<double>(end));
    by_half_rank_[half_rank] = score;
    by_half_rank_[end - half_rank] = -score;
  }
}

}  // namespace condep
