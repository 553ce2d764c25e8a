#include "core/resample/units.h"

#include <boost/random/binomial_distribution.hpp>
#include <cstdint>
#include <map>
#include <utility>

#include "core/data/role_variance.h"
#include "core/support/failure.h"

namespace condep {
namespace {

/// A RandomStream as the engine that Boost's distributions take.
struct UniformEngine {
  using result_type = double;
  static constexpr double min() { return 0; }
  static constexpr double max() { return 1; }
  double operator()() const { return random.uniform(); }
  RandomStream& random;
};

double binomial(double trials, double chance, RandomStream& random) {
  if (trials == 0 || chance >= 1) return trials;
  UniformEngine engine{random};
  const auto count = static_cast<std::int64_t>(trials);
  return static_cast<double>(
      boost::random::binomial_distribution<std::int64_t>(count, chance)(engine));
}

/// The rows of each cluster.
std::vector<std::vector<int>> cluster_rows(const Table& table) {
  std::map<int, std::vector<int>> by_code;
  for (std::size_t row = 0; table.roles.cluster != nullptr && row < table.rows; ++row) {
    by_code[table.roles.cluster[row]].push_back(static_cast<int>(row));
  }
  std::vector<std::vector<int>> clusters;
  clusters.reserve(by_code.size());
  for (auto& [code, rows] : by_code) clusters.push_back(std::move(rows));
  return clusters;
}

double add_cases(std::size_t row, double count, RowChoice& chosen) {
  if (count > 0) chosen.rows.push_back(static_cast<int>(row)), chosen.counts.push_back(count);
  return count;
}

/// Copies the values at `rows` into `store`. Null stays null.
template <class Value>
const Value* copy_rows(const Value* values, const std::vector<int>& rows,
                       std::vector<std::vector<Value>>& store) {
  if (values == nullptr) return nullptr;
  std::vector<Value>& copy = store.emplace_back(rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) copy[k] = values[rows[k]];
  return copy.data();
}

}  // namespace

DrawnUnits::DrawnUnits(const Table& table)
    : clusters_(cluster_rows(table)),
      rows_(table.rows),
      counts_(clusters_.empty() ? table.roles.counts : nullptr),
      cases_(RoleVariance(table.roles, table.rows).cases()) {
  if (table.roles.steps != nullptr) throw Failure("damaged");
}

RowChoice DrawnUnits::with_replacement(RandomStream& random) const {
  RowChoice chosen;
  if (counts_ != nullptr) {
    // A multinomial draw, one row at a time.
    double wanted = cases_;
    double left = cases_;
    for (std::size_t row = 0; row < rows_; left -= counts_[row++]) {
      wanted -= add_cases(row, binomial(wanted, counts_[row] / left, random), chosen);
    }
    return chosen;
  }
  // Listing the rows in order lets the estimator read each column from top to bottom.
  std::vector<int> copies(size());
  for (std::size_t i = 0; i < size(); ++i) ++copies[random.below(size())];
  for (std::size_t i = 0; i < size(); ++i) {
    for (int copy = 0; copy < copies[i]; ++copy) add_unit(i, chosen);
  }
  return chosen;
}

RowChoice DrawnUnits::subset(double wanted, RandomStream& random) const {
  RowChoice chosen;
  for (std::size_t i = 0; i < size(); ++i) {
    if (counts_ != nullptr) {
      add_cases(i, binomial(counts_[i], wanted / cases_, random), chosen);
    } else if (static_cast<double>(random.below(size() - i)) < wanted) {
      // Knuth's selection sampling, which keeps the rows in order.
      add_unit(i, chosen);
      --wanted;
    }
  }
  if (chosen.rows.empty()) throw Failure("empty_column");
  return chosen;
}

void DrawnUnits::add_unit(std::size_t unit, RowChoice& chosen) const {
  if (clusters_.empty()) return chosen.rows.push_back(static_cast<int>(unit));
  chosen.rows.insert(chosen.rows.end(), clusters_[unit].begin(), clusters_[unit].end());
  const int code = chosen.cluster.empty() ? 1 : chosen.cluster.back() + 1;
  chosen.cluster.resize(chosen.rows.size(), code);
}

ChosenRows::ChosenRows(const Table& whole, const RowChoice& chosen) {
  if (whole.columns.empty()) return;
  const std::vector<int>& rows = chosen.rows;
  table_.rows = rows.size();
  table_.kinds = whole.kinds;
  for (const double* column : whole.columns) {
    table_.columns.push_back(copy_rows(column, rows, numbers_));
  }
  for (const int* column : whole.codes) table_.codes.push_back(copy_rows(column, rows, codes_));
  const Roles& roles = whole.roles;
  table_.roles.counts = chosen.counts.empty() ? copy_rows(roles.counts, rows, numbers_)
                                              : numbers_.emplace_back(chosen.counts).data();
  table_.roles.weights = copy_rows(roles.weights, rows, numbers_);
  table_.roles.cluster = chosen.cluster.empty() ? copy_rows(roles.cluster, rows, codes_)
                                                : codes_.emplace_back(chosen.cluster).data();
}

}  // namespace condep
