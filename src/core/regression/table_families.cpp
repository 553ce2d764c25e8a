#include "core/regression/table_families.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "core/support/simd.h"

namespace condep {
namespace {

// Rows and levels come in blocks of this size, whose loops the compiler turns into vector code.
constexpr std::size_t kByteBlock = 32;
constexpr std::int64_t kMostInByte = 255;
constexpr double kMostTabulated = 1 << 16;

std::size_t in_whole_blocks(std::size_t size) {
  return (size + kByteBlock - 1) / kByteBlock * kByteBlock;
}

/// The log of the normalising sum of a multinomial with so many cells (Szpankowski and Weinberger
/// 2012).
double regret(double n, double cells) {
  const double alpha = cells / n;
  const double excess = 2 / alpha / (1 + std::sqrt(1 + 4 / alpha));
  return n * (std::log(alpha) + (alpha + 2) * std::log1p(excess) - 1 / (1 + excess)) -
         std::log1p(excess + 2 / alpha) / 2;
}

/// The regret levels off once the cells are as many as the cases, and further parents would then
/// cost less than chance gains. So such cells also cost up to what AIC charges
/// (bench/studies/dag-learn-settings.R).
double table_price(double n, double cells) {
  return 2 * regret(n, cells) + 2 * cells * cells / (cells + n);
}

CONDEP_INLINE void add_block(std::uint8_t* __restrict sums, const std::uint8_t* __restrict bytes) {
  for (std::size_t k = 0; k < kByteBlock; ++k) sums[k] += bytes[k];
}

CONDEP_INLINE void split_block(std::uint32_t* __restrict cells,
                               const std::uint8_t* __restrict codes, std::uint32_t levels) {
  for (std::size_t k = 0; k < kByteBlock; ++k) cells[k] = cells[k] * levels + codes[k];
}

/// Numbers the combinations of some columns' levels, in their order.
struct CellNumbers {
  explicit CellNumbers(std::size_t rows) : of_row(in_whole_blocks(rows)) {}

  /// `codes` are as long as `of_row`.
  void split(const std::uint8_t* codes, int levels) {
    vectorized([cells = of_row.data(), rows = of_row.size(), codes, levels]() CONDEP_KERNEL {
      for (std::size_t row = 0; row < rows; row += kByteBlock) {
        split_block(cells + row, codes + row, levels);
      }
    });
    count *= levels;
    // Leaving out the empty cells takes two passes over the rows, so it waits until they are many.
    if (count * kByteBlock <= of_row.size()) return;
    std::vector<std::uint32_t> numbers(count + 1);
    for (const std::uint32_t cell : of_row) numbers[cell + 1] = 1;
    std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
    for (std::uint32_t& cell : of_row) cell = numbers[cell];
    count = numbers.back();
  }

  std::vector<std::uint32_t> of_row;
  std::size_t count = 1;
};

}  // namespace

std::vector<int> CategoryRows::sorted(Control& control) const {
  std::vector<int> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::uint16_t ticks = 0;
  std::sort(order.begin(), order.end(), [&](int a, int b) {
    if (++ticks == 0) control.check();
    return std::memcmp(row(a), row(b), levels.size()) < 0;
  });
  return order;
}

TableFamilies::TableFamilies(const CategoryRows& rows, FamilyPrices prices, Control& control)
    : levels_(rows.levels),
      prices_(prices),
      parent_prices_{0},
      surcharges_(levels_.size() * levels_.size()),
      first_level_{0},
      n_log_n_{0} {
  std::vector<const std::uint8_t*> distinct;
  for (const int row : rows.sorted(control)) {
    if (distinct.empty() || std::memcmp(distinct.back(), rows.row(row), levels_.size()) != 0) {
      distinct.push_back(rows.row(row));
      counts_.push_back(0);
    }
    counts_.back() += rows.counts[row];
    cases_ += static_cast<double>(rows.counts[row]);
  }
  for (int node = 0; node < size(); ++node) {
    first_level_.push_back(first_level_.back() + levels_[node]);
    parent_prices_.push_back(parent_prices_.back() + prices.of_parent(node + 1, size()));
  }
  stride_ = in_whole_blocks(first_level_.back());
  indicators_.resize(stride_ * distinct.size());
  columns_.assign(size(), std::vector<std::uint8_t>(in_whole_blocks(distinct.size())));
  for (std::size_t row = 0; row < distinct.size(); ++row) {
    control.check();
    for (int node = 0; node < size(); ++node) {
      const std::uint8_t code = columns_[node][row] = distinct[row][node];
      indicators_[row * stride_ + first_level_[node] + code] =
          counts_[row] > kMostInByte ? 0 : counts_[row];
    }
  }
  for (int count = 1; count <= std::min(cases_, kMostTabulated); ++count) {
    n_log_n_.push_back(count * std::log(count));
  }
}

std::vector<std::int64_t> TableFamilies::margin(int node) const {
  std::vector<std::int64_t> totals(levels_[node]);
  for (std::size_t row = 0; row < counts_.size(); ++row)
    totals[columns_[node][row]] += counts_[row];
  return totals;
}

void TableFamilies::raise_price(int a, int b, double least) {
  const double usual = price(a, 1, levels_[b]) - price(a, 0, 1);
  surcharges_[a * size() + b] = surcharges_[b * size() + a] =
      std::max(prices_.strictness * least - usual, 0.0);
}

double TableFamilies::n_log_n(std::int64_t count) const {
  const auto n = static_cast<double>(count);
  return static_cast<std::size_t>(count) < n_log_n_.size() ? n_log_n_[count] : n * std::log(n);
}

double TableFamilies::price(int node, int parents, double cells) const {
  const double tables = table_price(cases_, cells * levels_[node]) - table_price(cases_, cells);
  return prices_.strictness * (tables + parent_prices_[parents]);
}

TableFamilies::LevelCounts TableFamilies::count_levels(const std::vector<int>& members) const {
  CellNumbers cells(counts_.size());
  for (const int member : members) cells.split(columns_[member].data(), levels_[member]);
  LevelCounts found{std::vector<int>(cells.count, -1),
                    std::vector<std::uint8_t>(cells.count * stride_),
                    std::vector<std::vector<std::int64_t>>(cells.count)};
  // How many more cases the bytes of each cell can take. A cell without a row has no room yet.
  std::vector<std::int64_t> rooms(cells.count);
  const auto make_room = [&](std::size_t cell, std::size_t row) {
    const bool is_first = found.rows[cell] < 0;
    const bool is_large = counts_[row] > kMostInByte;
    found.rows[cell] = static_cast<int>(row);
    rooms[cell] = kMostInByte - (is_large ? 0 : counts_[row]);
    if (is_first && !is_large) return;
    std::vector<std::int64_t>& carried = found.carried[cell];
    carried.resize(stride_);
    const std::uint8_t* bytes = &found.bytes[cell * stride_];
    for (std::int64_t& count : carried) count += *bytes++;
    std::fill_n(&found.bytes[cell * stride_], stride_, 0);
    for (int node = 0; is_large && node < size(); ++node) {
      carried[first_level_[node] + columns_[node][row]] += counts_[row];
    }
  };
  vectorized([&]() CONDEP_KERNEL {
    const std::size_t stride = stride_, rows = counts_.size();
    const std::uint32_t* cell_of = cells.of_row.data();
    const std::int64_t* counts = counts_.data();
    const std::uint8_t* indicators = indicators_.data();
    std::int64_t* room = rooms.data();
    std::uint8_t* bytes = found.bytes.data();
    for (std::size_t row = 0; row < rows; ++row, indicators += stride) {
      const std::size_t cell = cell_of[row];
      room[cell] -= counts[row];
      if (room[cell] < 0) make_room(cell, row);
      for (std::size_t k = 0; k < stride; k += kByteBlock) {
        add_block(bytes + cell * stride + k, indicators + k);
      }
    }
  });
  return found;
}

// `tallies` are by these parents and perhaps more.
double TableFamilies::log_likelihood(int node, const std::vector<int>& parents,
                                     const Tallies& tallies) const {
  const std::size_t rows = tallies.rows.size();
  CellNumbers cells(rows);
  std::vector<std::uint8_t> codes(cells.of_row.size());
  for (const int parent : parents) {
    for (std::size_t i = 0; i < rows; ++i) codes[i] = columns_[parent][tallies.rows[i]];
    cells.split(codes.data(), levels_[parent]);
  }
  const std::size_t levels = levels_[node];
  std::vector<std::int64_t> counts(cells.count * levels);
  std::vector<std::int64_t> totals(cells.count);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t level = 0; level < levels; ++level) {
      counts[cells.of_row[i] * levels + level] += tallies.counts[i * levels + level];
      totals[cells.of_row[i]] += tallies.counts[i * levels + level];
    }
  }
  double sum = 0;
  for (const std::int64_t count : counts) sum += n_log_n(count);
  for (const std::int64_t total : totals) sum -= n_log_n(total);
  return sum;
}

FamilyFit TableFamilies::fit(int node, const std::vector<int>& parents) const {
  std::vector<int> members = parents;
  members.push_back(node);
  const LevelCounts found = count_levels(members);
  const auto share_parents = [&](int a, int b) {
    return std::all_of(parents.begin(), parents.end(),
                       [&](int parent) { return columns_[parent][a] == columns_[parent][b]; });
  };

  // For each level of each column, the node's log-likelihood in the rows that have it.
  const int width = first_level_.back();
  std::vector<double> by_level(width);
  std::vector<std::int64_t> totals(width);
  Tallies tallies;
  const auto close_parent_cell = [&] {
    tallies.counts.insert(tallies.counts.end(), totals.begin() + first_level_[node],
                          totals.begin() + first_level_[node + 1]);
    for (int k = 0; k < width; ++k) by_level[k] -= n_log_n(std::exchange(totals[k], 0));
  };
  for (std::size_t cell = 0; cell < found.rows.size(); ++cell) {
    const int row = found.rows[cell];
    if (row < 0) continue;
    if (tallies.rows.empty() || !share_parents(row, tallies.rows.back())) {
      if (!tallies.rows.empty()) close_parent_cell();
      tallies.rows.push_back(row);
    }
    const std::vector<std::int64_t>& carried = found.carried[cell];
    for (int k = 0; k < width; ++k) {
      const std::int64_t count =
          found.bytes[cell * stride_ + k] + (carried.empty() ? 0 : carried[k]);
      by_level[k] += n_log_n(count);
      totals[k] += count;
    }
  }
  close_parent_cell();

  const int count = static_cast<int>(parents.size());
  double cells = 1;
  for (const int parent : parents) cells *= levels_[parent];
  FamilyFit fit{price(node, count, cells) - 2 * log_likelihood(node, parents, tallies),
                std::vector<double>(size())};
  const double* surcharges = &surcharges_[node * size()];
  std::vector<double> price_by_levels(CategoryRows::kHole + 1);
  for (int other = 0; other < size(); ++other) {
    double& cost = price_by_levels[levels_[other]];
    if (cost == 0) cost = price(node, count + 1, cells * levels_[other]);
    const auto first = by_level.begin() + first_level_[other];
    fit.gains[other] = fit.score - cost - surcharges[other] +
                       2 * std::accumulate(first, first + levels_[other], 0.0);
  }
  fit.gains[node] = 0;
  for (const int parent : parents) {
    members = parents;
    members.erase(std::find(members.begin(), members.end(), parent));
    fit.gains[parent] = fit.score + surcharges[parent] -
                        price(node, count - 1, cells / levels_[parent]) +
                        2 * log_likelihood(node, members, tallies);
  }
  for (const int parent : parents) fit.score += surcharges[parent];
  return fit;
}

}  // namespace condep
