#include "core/data/ranks.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

#include "core/support/distributions.h"
#include "core/support/pages.h"

namespace condep {
namespace {

// A table of counts for more bits than this leaves the processor's first cache.
constexpr int kMostDigitBits = 11;
constexpr int kMostKeyBits = 30;
constexpr int kMostDigits = 3;

// With this many more bits in a key than in the number of rows, few rows share a key by chance.
constexpr int kSpareKeyBits = 6;

// So few rows are sorted sooner by comparing them.
constexpr int kMostCompared = 16;

// The groups of a long column are written out of cache, and are fetched so many rows ahead.
constexpr int kRowsAhead = 24;

constexpr int kSampleSize = 16;

int bit_width(std::uint64_t number) { return number == 0 ? 0 : 64 - __builtin_clzll(number); }

// Once a third digit is needed, its bits cost nothing more.
int key_bits(int count) {
  const int bits = bit_width(count) + kSpareKeyBits;
  return bits > 2 * kMostDigitBits ? kMostKeyBits : bits;
}

// A whole number that ascends with the value, and is the same for -0 as for 0.
std::uint64_t ordered_bits(double value) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return (bits & kSign) != 0 ? -bits : bits | kSign;
}

// What maps a value less range.low to 0 ... steps - 1; 0 if no finite number does.
double scale_to(int steps, const Range& range) {
  const double factor = (steps - 1) / (range.high - range.low);
  return std::isfinite(factor) ? factor : 0;
}

// The part of `whole` near a sample of the values, so that a wild one does not crowd the rest.
Range usual_range(const double* values, int count, const Range& whole) {
  Range sample;
  for (int i = count / kSampleSize / 2; i < count; i += count / kSampleSize + 1) {
    sample.include(values[i]);
  }
  const double width = sample.high - sample.low;
  if (!(width > 0 && std::isfinite(width))) return whole;
  return {std::max(whole.low, sample.low - width), std::min(whole.high, sample.high + width)};
}

// Codes, counts and rounded numbers each have a step of an even scale to themselves, and then one
// count ranks them. Other values soon meet on a step, and the result is false.
bool rank_on_scale(const double* values, int count, const Range& range, Ranking& ranking) {
  struct Step {
    double value;
    int rows;
    int group;
  };
  const int size = std::min(count, 1 << kMostDigitBits);
  const double low = range.low;
  const double scale = scale_to(size, range);
  if (scale == 0 && (low != range.high || std::isinf(low))) return false;
  Step steps[1 << kMostDigitBits];
  std::fill_n(steps, size, Step{});
  int* group = ranking.group.data();
  for (int row = 0; row < count; ++row) {
    const double value = values[row];
    if (std::isnan(value)) continue;
    Step& step = steps[group[row] = static_cast<int>((value - low) * scale)];
    if ((step.rows++ != 0) & (step.value != value)) return false;
    step.value = value;
  }

  ranking.starts.resize(size + 1);
  int groups = 0;
  int observed = 0;
  for (Step* step = steps; step < steps + size; ++step) {
    const int rows = step->rows;
    step->rows = ranking.starts[groups] = observed;
    step->group = groups;
    groups += rows != 0;
    observed += rows;
  }
  ranking.starts[groups] = observed;
  ranking.starts.resize(groups + 1);
  ranking.order.resize(observed);
  int* order = ranking.order.data();
  for (int row = 0; row < count; ++row) {
    if (group[row] == Ranking::kMissing) continue;
    Step& step = steps[group[row]];
    order[step.rows++] = row;
    group[row] = step.group;
  }
  return true;
}

// Sorts rows by a short key that ascends with the value, and then the rows that share a key by a
// finer one. The first keys divide the range evenly, which suits most data. Later ones divide the
// bits of the values, which bounds the number of rounds.
class RadixRanker {
 public:
  RadixRanker(const double* values, Ranking& ranking) : values_(values), ranking_(ranking) {}

  void rank(int rows, const Range& range) {
    // Not a vector, which would fill the memory first.
    const std::unique_ptr<Item[]> memory(new Item[2 * static_cast<std::size_t>(rows)]);
    Item* items = memory.get();
    prefer_large_pages(items, 2 * sizeof(Item) * rows);
    const int bits = key_bits(rows);
    const double scale = scale_to(1 << bits, range);
    const auto [low, high] = range;
    int count = 0;
    for (int row = 0; row < rows; ++row) {
      const double value = values_[row];
      if (std::isnan(value)) continue;
      const double inside = std::min(std::max(value, low), high);
      items[count++] = {scale > 0 ? static_cast<int>((inside - low) * scale) : 0, row};
    }
    ranking_.order.resize(count);
    ranking_.starts.resize(count + 1);
    order_ = ranking_.order.data();
    starts_ = ranking_.starts.data();
    group_ = ranking_.group.data();
    add_by_key(items, items + rows, count, bits);
    ranking_.starts[groups_] = count;
    ranking_.starts.resize(groups_ + 1);
  }

 private:
  struct Item {
    int key;
    int row;
  };

  // A stable sort that leaves its result in `items`, and swaps the two buffers as it needs.
  template <int kDigits>
  static void sort_by_key(Item*& items, Item*& spare, int count, int bits) {
    const int width = (bits + kDigits - 1) / kDigits;
    const int mask = (1 << width) - 1;
    int places[kDigits][1 << kMostDigitBits];
    for (int* of_digit : places) std::fill_n(of_digit, mask + 1, 0);
    for (const Item* item = items; item < items + count; ++item) {
      const int key = item->key;
#pragma GCC unroll 3
      for (int digit = 0; digit < kDigits; ++digit) ++places[digit][key >> digit * width & mask];
    }
    for (int digit = 0; digit < kDigits; ++digit) {
      int* place = places[digit];
      for (int i = 0, before = 0; i <= mask; ++i) before += std::exchange(place[i], before);
      const int shift = digit * width;
      for (const Item* item = items; item < items + count; ++item) {
        spare[place[item->key >> shift & mask]++] = *item;
      }
      std::swap(items, spare);
    }
  }

  void add_by_key(Item* items, Item* spare, int count, int bits) {
    if (!std::is_sorted(items, items + count, [](Item a, Item b) { return a.key < b.key; })) {
      (bits <= 2 * kMostDigitBits ? sort_by_key<2> : sort_by_key<kMostDigits>)(items, spare, count,
                                                                               bits);
    }
    for (int first = 0, last = 1; first < count; first = last++) {
      if (first < count - kRowsAhead) __builtin_prefetch(group_ + items[first + kRowsAhead].row, 1);
      while (last < count && items[last].key == items[first].key) ++last;
      if (last == first + 1) {
        add_row(items[first].row, true);
      } else {
        add_by_value(items + first, spare + first, last - first);
      }
    }
  }

  void add_by_value(Item* items, Item* spare, int count) {
    const auto value = [this](Item item) { return values_[item.row]; };
    if (count <= kMostCompared) {
      for (int i = 1; i < count; ++i) {
        for (int j = i; j > 0 && value(items[j]) < value(items[j - 1]); --j) {
          std::swap(items[j], items[j - 1]);
        }
      }
      for (int i = 0; i < count; ++i) {
        add_row(items[i].row, i == 0 || value(items[i]) != value(items[i - 1]));
      }
      return;
    }
    Range range;
    for (int i = 0; i < count; ++i) range.include(value(items[i]));
    if (range.low == range.high) {
      for (int i = 0; i < count; ++i) add_row(items[i].row, i == 0);
      return;
    }
    const int bits = key_bits(count);
    const std::uint64_t low = ordered_bits(range.low);
    const int shift = std::max(bit_width(ordered_bits(range.high) - low) - bits, 0);
    for (int i = 0; i < count; ++i) {
      items[i].key = static_cast<int>((ordered_bits(value(items[i])) - low) >> shift);
    }
    add_by_key(items, spare, count, bits);
  }

  void add_row(int row, bool starts_group) {
    starts_[groups_] = static_cast<int>(added_);
    order_[added_++] = row;
    groups_ += starts_group;
    group_[row] = static_cast<int>(groups_) - 1;
  }

  const double* values_;
  Ranking& ranking_;
  int* order_ = nullptr;
  int* starts_ = nullptr;
  int* group_ = nullptr;
  // Wider than what is stored, so that the compiler knows that no store changes them.
  std::ptrdiff_t added_ = 0;
  std::ptrdiff_t groups_ = 0;
};

}  // namespace

// Inlined, GCC keeps the two ends in memory, which takes four times as long.
__attribute__((noinline)) Range range_of(const double* values, std::size_t count) {
  Range front;
  Range back;
  for (std::size_t i = 0; 2 * i < count; ++i) {
    front.include(values[i]);
    back.include(values[count - 1 - i]);
  }
  return {std::min(front.low, back.low), std::max(front.high, back.high)};
}

Ranking rank_values(const double* values, std::size_t count) {
  const int rows = static_cast<int>(count);
  const Range range = range_of(values, count);
  Ranking ranking;
  reserve_large(ranking.group, count);
  ranking.group.resize(count);
  static_assert(Ranking::kMissing == -1, "every bit is set");
  if (count > 0) std::memset(ranking.group.data(), -1, count * sizeof(int));
  if (rows <= 2 * kSampleSize) {
    RadixRanker(values, ranking).rank(rows, range);
  } else if (!rank_on_scale(values, rows, range, ranking)) {
    RadixRanker(values, ranking).rank(rows, usual_range(values, rows, range));
  }
  return ranking;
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
