#include "core/independence/ranking.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <limits>

namespace condep {
namespace {

struct Entry {
  double weakness;
  int position;

  bool operator<(const Entry& other) const {
    return weakness != other.weakness ? weakness < other.weakness : position < other.position;
  }
};

// A long range is split at its median first, so that no single step keeps an interrupt waiting.
void sort_entries(Entry* first, Entry* last, Control& control) {
  constexpr std::ptrdiff_t kMostAtOnce = 1 << 21;
  control.check();
  if (last - first <= kMostAtOnce) return boost::sort::pdqsort_branchless(first, last);
  Entry* middle = first + (last - first) / 2;
  std::nth_element(first, middle, last);
  sort_entries(first, middle, control);
  sort_entries(middle, last, control);
}

}  // namespace

std::vector<int> strongest_first(const double* values, std::size_t count, bool by_size,
                                 Control& control) {
  std::vector<Entry> entries;
  entries.reserve(count);
  for_each_row(count, control, [&](std::size_t row) {
    const double strength = by_size ? std::abs(values[row]) : values[row];
    const double weakness = std::isnan(strength) ? std::numeric_limits<double>::infinity()
                                                 : -std::floor(strength * 1e9 + 0.5);
    entries.push_back({weakness, static_cast<int>(row)});
  });
  sort_entries(entries.data(), entries.data() + count, control);
  std::vector<int> positions(count);
  for (std::size_t row = 0; row < count; ++row) positions[row] = entries[row].position;
  return positions;
}

double p_from_log(double log_p) {
  if (std::isnan(log_p)) return log_p;
  return std::max(std::exp(log_p), std::numeric_limits<double>::min());
}

void adjust_false_discoveries(const double* p_values, std::size_t count, double* adjusted) {
  for (; count > 0 && std::isnan(p_values[count - 1]); --count) {
    adjusted[count - 1] = p_values[count - 1];
  }
  double least = 1;
  for (std::size_t rank = count; rank > 0; --rank) {
    const double scale = static_cast<double>(count) / static_cast<double>(rank);
    adjusted[rank - 1] = least = std::min(least, scale * p_values[rank - 1]);
  }
}

}  // namespace condep
