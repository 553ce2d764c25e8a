#include "core/resample/resample.h"

#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>

#include "core/data/role_variance.h"
#include "core/gaussian/draw.h"
#include "core/linalg/dense.h"
#include "core/support/distributions.h"
#include "core/support/failure.h"

namespace condep {
namespace {

/// A table of numbers that owns its values.
struct DrawnTable {
  DrawnTable(const GaussianSampler& sampler, std::size_t rows, std::size_t size,
             RandomStream& random, Control& control)
      : values(rows, size) {
    std::vector<double*> columns(size);
    for (std::size_t j = 0; j < size; ++j) columns[j] = values.data() + j * rows;
    sampler.draw(columns, rows, random, control);
    table = {rows, {columns.begin(), columns.end()}, std::vector(size, ColumnKind::kNumber)};
  }
  Eigen::MatrixXd values;
  Table table;
};

/// The cuts of a standard normal variable that give each of the column's values its share.
std::vector<double> thresholds(const double* column, std::size_t rows) {
  std::vector<double> sorted;
  std::copy_if(column, column + rows, std::back_inserter(sorted),
               [](double value) { return !std::isnan(value); });
  std::sort(sorted.begin(), sorted.end());
  std::vector<double> cuts;
  for (std::size_t below = 1; below < sorted.size(); ++below) {
    if (sorted[below] == sorted[below - 1]) continue;
    cuts.push_back(
        normal_quantile(static_cast<double>(below) / static_cast<double>(sorted.size())));
  }
  return cuts;
}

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

/// What a resample is made of: the clusters of a table, or else its rows.
class Units {
 public:
  explicit Units(const Table& table)
      : clusters_(cluster_rows(table)),
        rows_(table.rows),
        counts_(clusters_.empty() ? table.roles.counts : nullptr),
        cases_(RoleVariance(table.roles, table.rows).cases()) {}

  RowChoice with_replacement(RandomStream& random) const {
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

  RowChoice subset(double wanted, RandomStream& random) const {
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

 private:
  std::size_t size() const { return clusters_.empty() ? rows_ : clusters_.size(); }

  /// Each copy of a cluster is a cluster of its own.
  void add_unit(std::size_t unit, RowChoice& chosen) const {
    if (clusters_.empty()) return chosen.rows.push_back(static_cast<int>(unit));
    chosen.rows.insert(chosen.rows.end(), clusters_[unit].begin(), clusters_[unit].end());
    const int code = chosen.cluster.empty() ? 1 : chosen.cluster.back() + 1;
    chosen.cluster.resize(chosen.rows.size(), code);
  }

  static double add_cases(std::size_t row, double count, RowChoice& chosen) {
    if (count > 0) chosen.rows.push_back(static_cast<int>(row)), chosen.counts.push_back(count);
    return count;
  }

  std::vector<std::vector<int>> clusters_;
  std::size_t rows_;
  const double* counts_;
  double cases_;
};

}  // namespace

Resampler row_resampler(const Table& table, const Table& given, CorMethod method,
                        Control& control) {
  return [estimator = MomentsEstimator(table, method, control, given), units = Units(table)](
             std::size_t, RandomStream& random, Control& worker) {
    return estimator.estimate(units.with_replacement(random), worker);
  };
}

Resampler subset_resampler(const Table& table, const Table& given, CorMethod method,
                           std::vector<double> sizes, Control& control) {
  return [estimator = MomentsEstimator(table, method, control, given), units = Units(table),
          sizes = std::move(sizes)](std::size_t index, RandomStream& random, Control& worker) {
    return estimator.estimate(units.subset(sizes[index % sizes.size()], random), worker);
  };
}

Resampler gaussian_resampler(const Eigen::MatrixXd& cor, double n, Control& control) {
  return [sampler = GaussianSampler(cor, control), n, size = static_cast<std::size_t>(cor.rows())](
             std::size_t, RandomStream& random, Control& worker) {
    if (n <= static_cast<double>(size)) {
      const DrawnTable drawn(sampler, std::lround(n), size, random, worker);
      return estimate_moments(drawn.table, CorMethod::kPearson, worker);
    }
    SampleMoments moments;
    moments.n = n;
    moments.cor = sampler.draw_cross_products(n - 1, random, worker);
    scale_to_correlation(moments.cor);
    return moments;
  };
}

Resampler model_resampler(const Eigen::MatrixXd& cor, const Table& table, const Table& given,
                          CorMethod method, Control& control) {
  std::vector<std::vector<double>> cuts(table.columns.size());
  if (method == CorMethod::kPolychoric) {
    const MomentsEstimator estimator(table, method, control);
    for (std::size_t j = 0; j < cuts.size(); ++j) {
      if (estimator.is_latent(j)) cuts[j] = thresholds(table.columns[j], table.rows);
    }
  }
  return [sampler = GaussianSampler(cor, control), table, given, method, cuts = std::move(cuts)](
             std::size_t, RandomStream& random, Control& worker) {
    DrawnTable drawn(sampler, table.rows, cuts.size(), random, worker);
    for (std::size_t j = 0; j < cuts.size(); ++j) {
      double* values = drawn.values.data() + j * table.rows;
      const std::vector<double>& cut = cuts[j];
      if (!cut.empty()) drawn.table.kinds[j] = ColumnKind::kOrdered;
      for (std::size_t i = 0; i < table.rows; ++i) {
        if (std::isnan(table.columns[j][i])) {
          values[i] = table.columns[j][i];
        } else if (!cut.empty()) {
          const auto level = std::lower_bound(cut.begin(), cut.end(), values[i]) - cut.begin();
          values[i] = static_cast<double>(level);
        }
      }
    }
    drawn.table.roles.weights = table.roles.weights;
    return estimate_moments(drawn.table, method, worker, true, given);
  };
}

}  // namespace condep
