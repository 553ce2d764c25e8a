#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/regression/families.h"
#include "core/support/control.h"

namespace condep {

/// Rows of categories, one after another. The levels of each column count from 0.
struct CategoryRows {
  static constexpr std::uint8_t kHole = 255;

  std::vector<int> levels;  ///< how many each column has
  std::vector<std::uint8_t> codes;
  std::vector<std::int64_t> counts;  ///< of each row

  std::uint8_t* row(std::size_t index) { return &codes[index * levels.size()]; }
  const std::uint8_t* row(std::size_t index) const { return &codes[index * levels.size()]; }
  /// The rows in the order of their codes.
  std::vector<int> sorted(Control& control) const;
};

/// Scores a family by its table of counts: -2 times the log of the quotient normalised maximum
/// likelihood (Silander, Leppa-aho, Jaasaari and Roos 2018), with a surcharge for thinly filled
/// tables.
class TableFamilies final : public Families {
 public:
  /// `rows` have no holes.
  TableFamilies(const CategoryRows& rows, FamilyPrices prices, Control& control);

  /// How often each level of a node occurs.
  std::vector<std::int64_t> margin(int node) const;
  /// Adds to the price of an edge between two nodes, so that a first parent costs at least `least`.
  void raise_price(int a, int b, double least);

  int size() const override { return static_cast<int>(levels_.size()); }
  double cases() const override { return cases_; }
  double nanoseconds() const override { return 5000 + 0.03 * indicators_.size(); }
  FamilyFit fit(int node, const std::vector<int>& parents) const override;

 private:
  /// A node's counts in the cells of its parents. Each cell has one of its rows, to tell it by.
  struct Tallies {
    std::vector<int> rows;
    std::vector<std::int64_t> counts;  ///< for each cell and then each level of the node
  };
  /// How often each level of each column occurs in each cell of a family. Counts gather in bytes,
  /// and are carried over when those are full.
  struct LevelCounts {
    std::vector<int> rows;  ///< one of each cell, or -1
    std::vector<std::uint8_t> bytes;
    std::vector<std::vector<std::int64_t>> carried;
  };

  LevelCounts count_levels(const std::vector<int>& members) const;
  double log_likelihood(int node, const std::vector<int>& parents, const Tallies& tallies) const;
  double price(int node, int parents, double cells) const;
  double n_log_n(std::int64_t count) const;

  std::vector<int> levels_;
  FamilyPrices prices_;
  std::vector<double> parent_prices_;
  std::vector<double> surcharges_;  ///< for each pair of nodes
  double cases_ = 0;
  // The distinct rows.
  std::vector<std::int64_t> counts_;
  std::vector<std::vector<std::uint8_t>> columns_;
  /// A byte for each level of each column: the row's count where it has that level, and else 0.
  /// Adding rows of these counts all columns at once. A count that fits no byte is left out.
  std::vector<std::uint8_t> indicators_;
  std::vector<int> first_level_;  ///< of each column in such a row, and then the end
  std::size_t stride_ = 0;
  std::vector<double> n_log_n_;
};

}  // namespace condep
