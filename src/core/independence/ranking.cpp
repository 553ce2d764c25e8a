#include "core/independence/ranking.h"

#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

namespace condep {
namespace {

struct Entry {
  double weakness;
  int position;

  bool operator<(const Entry& other) const {
    // With no branch, which would be mispredicted half of the time.
    const int tie =
        static_cast<int>(weakness == other.weakness) & static_cast<int>(position < other.position);
    return (static_cast<int>(weakness < other.weakness) | tie) != 0;
  }
};

// Equally long buckets of entries, from a sample. Each is short enough to sort within the cache.
class Buckets {
 public:
  static constexpr std::size_t kMost = 256;

  template <class EntryAt>
  Buckets(std::size_t count, const EntryAt& entry_at) {
    constexpr std::size_t kLeastLength = 1 << 14;
    constexpr std::size_t kSamplesEach = 32;
    while (size_ < kMost && 2 * size_ * kLeastLength <= count) size_ *= 2;
    if (size_ == 1) return;
    // Steps of the golden ratio fall in with no period that the rows may have.
    constexpr double kStep = 0.6180339887498949;
    std::vector<Entry> sample(size_ * kSamplesEach);
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const double share = std::fmod(static_cast<double>(i) * kStep, 1);
      sample[i] = entry_at(static_cast<std::size_t>(share * static_cast<double>(count)));
    }
    std::sort(sample.begin(), sample.end());
    for (std::size_t bucket = 0; bucket < size_; ++bucket)
      firsts_[bucket] = sample[bucket * kSamplesEach];
  }

  std::size_t size() const { return size_; }

  std::size_t of(const Entry& entry) const {
    std::size_t bucket = 0;
    for (std::size_t step = size_ / 2; step > 0; step /= 2) {
      bucket += step * static_cast<std::size_t>(!(entry < firsts_[bucket + step]));
    }
    return bucket;
  }

 private:
  std::size_t size_ = 1;
  std::array<Entry, kMost> firsts_;
};

}  // namespace

std::vector<int> strongest_first(const double* values, std::size_t count, bool by_size,
                                 Control& control) {
  const auto entry_at = [=](std::size_t row) {
    const double strength = by_size ? std::abs(values[row]) : values[row];
    const double weakness = std::isnan(strength) ? std::numeric_limits<double>::infinity()
                                                 : -std::floor(strength * 1e9 + 0.5);
    return Entry{weakness, static_cast<int>(row)};
  };
  const Buckets buckets(count, entry_at);

  // Each block of rows deals its entries out to its own part of each bucket.
  std::vector<std::uint8_t> bucket_of_row(count);
  std::vector<std::vector<std::size_t>> next(blocks_of(count),
                                             std::vector<std::size_t>(buckets.size()));
  for_each_row(count, control, [&](std::size_t row) {
    const std::size_t bucket = buckets.of(entry_at(row));
    bucket_of_row[row] = static_cast<std::uint8_t>(bucket);
    ++next[row / kBlockRows][bucket];
  });
  std::vector<std::size_t> starts{0};
  for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    std::size_t place = starts.back();
    for (auto& of_block : next) place += std::exchange(of_block[bucket], place);
    starts.push_back(place);
  }
  std::vector<int> positions(count);
  for_each_row(count, control, [&](std::size_t row) {
    positions[next[row / kBlockRows][bucket_of_row[row]]++] = static_cast<int>(row);
  });

  constexpr double kNanosecondsPerEntry = 50;
  const int workers =
      control.workers(buckets.size(), kNanosecondsPerEntry * static_cast<double>(count));
  parallel_for(control, buckets.size(), workers, [&](std::size_t bucket, int) {
    int* rows = positions.data() + starts[bucket];
    std::vector<Entry> entries(starts[bucket + 1] - starts[bucket]);
    std::transform(rows, rows + entries.size(), entries.begin(), entry_at);
    boost::sort::pdqsort_branchless(entries.begin(), entries.end());
    for (const Entry& entry : entries) *rows++ = entry.position;
  });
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
