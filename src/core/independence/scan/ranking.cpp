#include "core/independence/scan/ranking.h"

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "core/data/ranks.h"

namespace condep {
namespace {

// Equally long buckets of keys, from a sample. Each is short enough to sort within the cache.
class Buckets {
 public:
  static constexpr std::size_t kMost = 256;

  template <class Key>
  Buckets(std::size_t count, const Key& key) {
    constexpr std::size_t kLeastLength = 1 << 15;
    constexpr std::size_t kSamplesEach = 32;
    while (size_ < kMost && 2 * size_ * kLeastLength <= count) size_ *= 2;
    if (size_ == 1) return;
    // Steps of the golden ratio fall in with no period that the rows may have.
    constexpr double kStep = 0.6180339887498949;
    std::vector<double> sample(size_ * kSamplesEach);
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const double share = std::fmod(static_cast<double>(i) * kStep, 1);
      sample[i] = key(static_cast<std::size_t>(share * static_cast<double>(count)));
    }
    std::sort(sample.begin(), sample.end());
    for (std::size_t bucket = 0; bucket < size_; ++bucket)
      firsts_[bucket] = sample[bucket * kSamplesEach];
  }

  std::size_t size() const { return size_; }

  std::size_t of(double key) const {
    std::size_t bucket = 0;
    for (std::size_t step = size_ / 2; step > 0; step /= 2) {
      bucket += step & -static_cast<std::size_t>(key >= firsts_[bucket + step]);
    }
    return bucket;
  }

 private:
  std::size_t size_ = 1;
  std::array<double, kMost> firsts_{};
};

}  // namespace

std::vector<int> strongest_first(const double* values, std::size_t count, bool by_size,
                                 Control& control) {
  // A whole number.
  const auto weakness = [=](std::size_t row) {
    constexpr double kOfUnknown = 1e12;
    const double strength = by_size ? std::abs(values[row]) : values[row];
    return std::isnan(strength) ? kOfUnknown : -std::floor(strength * 1e9 + 0.5);
  };
  // The fraction spreads a long run of ties over several buckets.
  const auto key = [&, per_row = 1 / static_cast<double>(count)](std::size_t row) {
    return weakness(row) + static_cast<double>(static_cast<int>(row)) * per_row / 2;
  };
  const Buckets buckets(count, key);

  // Each block of rows deals them out to its own part of each bucket.
  std::vector<std::uint8_t> bucket_of_row(count);
  std::vector<int> next(blocks_of(count) * Buckets::kMost);
  const auto next_place = [&](std::size_t row) -> int& {
    return next[row / kBlockRows * Buckets::kMost + bucket_of_row[row]];
  };
  for_each_row(count, control, [&](std::size_t row) {
    bucket_of_row[row] = static_cast<std::uint8_t>(buckets.of(key(row)));
  });
  for_each_row(count, control, [&](std::size_t row) { ++next_place(row); });
  std::vector<int> starts{0};
  for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    int place = starts.back();
    for (std::size_t at = bucket; at < next.size(); at += Buckets::kMost) {
      const int size = std::exchange(next[at], place);
      place += size;
    }
    starts.push_back(place);
  }
  std::vector<int> positions(count);
  for_each_row(count, control,
               [&](std::size_t row) { positions[next_place(row)++] = static_cast<int>(row); });

  constexpr double kNanosecondsPerRow = 20;
  const int workers =
      control.workers(buckets.size(), kNanosecondsPerRow * static_cast<double>(count));
  parallel_for(control, buckets.size(), workers, [&](std::size_t bucket, int) {
    const std::vector<int> rows(positions.begin() + starts[bucket],
                                positions.begin() + starts[bucket + 1]);
    std::vector<double> weaknesses(rows.size());
    std::transform(rows.begin(), rows.end(), weaknesses.begin(), weakness);
    int place = starts[bucket];
    for (const int i : rank_values(weaknesses.data(), rows.size()).order)
      positions[place++] = rows[i];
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
