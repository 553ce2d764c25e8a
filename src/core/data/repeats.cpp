#include "core/data/repeats.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

namespace condep {
namespace {

// A table is suspect if this share of its distinct rows, and this many, occur more than once...
constexpr double kLeastRepeatedShare = 1.0 / 3;
constexpr double kLeastRepeated = 15;
// ...and if leaving out each column in turn merges at most so many rows for each repeated one.
// bench/studies/joined-rows.R tries these on real tables.
constexpr double kMostMerged = 0.25;
// A sample of 10 sqrt(n) rows holds about 50 pairs of copies if each row is there twice.
constexpr double kSampleFactor = 10;

/// The output function of SplitMix64 (Steele, Lea and Flood 2014).
std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31);
}

/// A row's key is the sum of those of its cells, so a column can be taken out of it.
void add_cell_keys(const Table& table, std::size_t column, const std::vector<std::size_t>& rows,
                   std::uint64_t sign, std::vector<std::uint64_t>& keys) {
  const double* values = table.columns[column];
  const std::uint64_t salt = mix_bits(column + 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double value = values != nullptr ? values[rows[i]] + 0.0 : table.codes[column][rows[i]];
    std::uint64_t bits = ~std::uint64_t{0};
    if (!std::isnan(value)) std::memcpy(&bits, &value, sizeof bits);
    keys[i] += sign * mix_bits(bits ^ salt);
  }
}

struct KeyCounts {
  double distinct = 0;
  double repeated = 0;
};

// The keys are mixed already, so their low bits place them in a table.
KeyCounts count_keys(const std::vector<std::uint64_t>& keys) {
  std::size_t slots = 2;
  while (slots < 2 * keys.size()) slots *= 2;
  std::vector<std::uint64_t> key_at(slots);
  std::vector<std::uint8_t> seen(slots);
  KeyCounts counts;
  for (const std::uint64_t key : keys) {
    std::size_t slot = key & (slots - 1);
    while (seen[slot] > 0 && key_at[slot] != key) slot = (slot + 1) & (slots - 1);
    if (seen[slot] == 2) continue;
    key_at[slot] = key;
    ++(seen[slot]++ == 0 ? counts.distinct : counts.repeated);
  }
  return counts;
}

/// The test on some of the rows. `leniency` divides its bounds, for the chance of a sample.
std::size_t copies_among(const Table& table, const std::vector<std::size_t>& rows, double leniency,
                         Control& control) {
  std::vector<std::uint64_t> keys(rows.size());
  for (std::size_t j = 0; j < table.columns.size(); ++j) add_cell_keys(table, j, rows, 1, keys);
  const KeyCounts whole = count_keys(keys);
  const double sampled = static_cast<double>(rows.size()) / table.rows;
  const double least = std::max(kLeastRepeated, kLeastRepeatedShare * sampled * whole.distinct);
  if (whole.repeated * leniency < least) return 0;
  double merged = 0;
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    control.check();
    std::vector<std::uint64_t> without = keys;
    add_cell_keys(table, j, rows, -1, without);
    merged += whole.distinct - count_keys(without).distinct;
    if (merged > kMostMerged * leniency * whole.repeated) return 0;
  }
  return rows.size() - static_cast<std::size_t>(whole.distinct);
}

}  // namespace

std::size_t joined_copies(const Table& table, Control& control) {
  // A sample clears nearly every table. Its gaps are geometric, so it can hold neighbouring rows.
  std::vector<std::size_t> rows;
  const double gap = std::sqrt(table.rows) / kSampleFactor;
  if (gap > 1) {
    const auto gap_after = [log_passed = std::log1p(-1 / gap)](std::size_t row) {
      return 1 + std::floor(std::log((mix_bits(row + 1) >> 11) * 0x1p-53) / log_passed);
    };
    for (std::size_t row = 0; row < table.rows; row += gap_after(row)) rows.push_back(row);
    if (copies_among(table, rows, 2, control) == 0) return 0;
  }
  rows.resize(table.rows);
  std::iota(rows.begin(), rows.end(), 0);
  return copies_among(table, rows, 1, control);
}

}  // namespace condep
