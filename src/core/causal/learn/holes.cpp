#include "core/causal/learn/holes.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <unordered_map>

#include "core/support/failure.h"

namespace condep {
namespace {

constexpr int kGibbsSweeps = 3;
// Jeffreys' prior.
constexpr double kPriorCount = 0.5;

/// The counts of one node's levels, by the levels of its parents.
class FamilyCounts {
 public:
  FamilyCounts(int node, const std::vector<int>& parents, int levels)
      : node_(node), parents_(&parents), levels_(levels) {}

  void add(const std::uint8_t* row, double count) {
    std::vector<double>& counts = cells_[key(row)];
    counts.resize(levels_ + 1);
    counts[row[node_]] += count;
    counts.back() += count;
  }

  double chance(const std::uint8_t* row) const {
    const auto cell = cells_.find(key(row));
    if (cell == cells_.end()) return 1.0 / levels_;
    return (cell->second[row[node_]] + kPriorCount) / (cell->second.back() + kPriorCount * levels_);
  }

 private:
  std::uint64_t key(const std::uint8_t* row) const {
    std::uint64_t key = 0;
    for (const int parent : *parents_) key = key * 257 + row[parent];
    return key;
  }

  int node_;
  const std::vector<int>* parents_;
  int levels_;
  std::unordered_map<std::uint64_t, std::vector<double>> cells_;  ///< each ends with its total
};

std::uint8_t drawn_level(const std::vector<double>& weights, RandomStream& random) {
  double left = random.uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t level = 0;
  while (level + 1 < weights.size() && (left -= weights[level]) > 0) ++level;
  return level;
}

}  // namespace

HoleFiller::HoleFiller(CategoryRows& rows, Control& control) : rows_(rows) {
  if (std::count(rows.codes.begin(), rows.codes.end(), CategoryRows::kHole) == 0) return;
  std::vector<std::vector<double>> frequencies;
  for (const int levels : rows.levels) {
    if (levels == 0) throw Failure("empty_column", {static_cast<int>(frequencies.size())});
    frequencies.emplace_back(levels);
  }
  for (const int row : rows.sorted(control)) {
    for (int node = 0; node < static_cast<int>(frequencies.size()); ++node) {
      const std::uint8_t code = rows.row(row)[node];
      if (code == CategoryRows::kHole) {
        holes_.push_back({row, node});
      } else {
        frequencies[node][code] += static_cast<double>(rows.counts[row]);
      }
    }
  }
  for (const Hole& hole : holes_) {
    rows.row(hole.row)[hole.node] = drawn_level(frequencies[hole.node], random_);
  }
}

std::vector<double> HoleFiller::inflations(Control& control) const {
  const std::size_t size = rows_.levels.size();
  std::vector<double> pairs(size * size);
  // The holes of a row stand together, in the order of their columns.
  for (std::size_t i = 0; i < holes_.size(); ++i) {
    control.check();
    const Hole& hole = holes_[i];
    for (std::size_t j = i; j < holes_.size() && holes_[j].row == hole.row; ++j) {
      pairs[holes_[j].node * size + hole.node] += static_cast<double>(rows_.counts[hole.row]);
    }
  }
  const double cases = std::accumulate(rows_.counts.begin(), rows_.counts.end(), 0.0);
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      double& pair = pairs[a * size + b];
      pair = cases / std::max(cases - pairs[a * size + a] - pairs[b * size + b] + pair, 1.0);
    }
  }
  return pairs;
}

void HoleFiller::refill(const std::vector<std::vector<int>>& parents, Control& control) {
  const int size = static_cast<int>(parents.size());
  std::vector<FamilyCounts> families;
  std::vector<std::vector<int>> member_of(size);
  for (int node = 0; node < size; ++node) {
    control.check();
    FamilyCounts& family = families.emplace_back(node, parents[node], rows_.levels[node]);
    for (std::size_t row = 0; row < rows_.counts.size(); ++row) {
      family.add(rows_.row(row), static_cast<double>(rows_.counts[row]));
    }
    member_of[node].push_back(node);
    for (const int parent : parents[node]) member_of[parent].push_back(node);
  }
  std::vector<double> weights;
  for (int sweep = 0; sweep < kGibbsSweeps; ++sweep) {
    for (const Hole& hole : holes_) {
      control.check();
      std::uint8_t* row = rows_.row(hole.row);
      const auto count = static_cast<double>(rows_.counts[hole.row]);
      weights.assign(rows_.levels[hole.node], 1);
      for (const int family : member_of[hole.node]) families[family].add(row, -count);
      for (const int family : member_of[hole.node]) {
        for (std::size_t level = 0; level < weights.size(); ++level) {
          row[hole.node] = level;
          weights[level] *= families[family].chance(row);
        }
        // A node with hundreds of children would underflow.
        const double most = *std::max_element(weights.begin(), weights.end());
        for (double& weight : weights) weight /= most;
      }
      row[hole.node] = drawn_level(weights, random_);
      for (const int family : member_of[hole.node]) families[family].add(row, count);
    }
  }
}

}  // namespace condep
