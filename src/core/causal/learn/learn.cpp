#include "core/causal/learn/learn.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/causal/learn/holes.h"
#include "core/causal/learn/order_search.h"
#include "core/data/ranks.h"
#include "core/graph/equivalence.h"
#include "core/graph/pdag.h"
#include "core/independence/discrete/g_moments.h"
#include "core/regression/linear_families.h"
#include "core/regression/table_families.h"
#include "core/support/distributions.h"
#include "core/support/failure.h"

namespace condep {
namespace {

// bench/studies/dag-learn-settings.R shows what holes cost after so many.
constexpr int kFillingRounds = 5;

struct ScoredDag {
  std::vector<std::vector<int>> parents;
  double score = 0;
};

ScoredDag best_dag(const Families& families, const LearnOptions& options, int restarts,
                   Control& control) {
  FamilyMemory memory(families, options.knowledge, options.most_bytes, control);
  ScoredDag dag;
  for (const Family* family : best_families(memory, restarts, control)) {
    dag.parents.push_back(family->parents);
    dag.score += family->score;
  }
  return dag;
}

LearnedDag class_of(const ScoredDag& dag, const Knowledge& knowledge, Control& control) {
  const int size = static_cast<int>(dag.parents.size());
  std::vector<Edge> edges;
  for (int node = 0; node < size; ++node) {
    for (const int parent : dag.parents[node]) edges.push_back({parent, node});
  }
  edges = cpdag_of(MixedGraph::acyclic(size, edges, control), edges, control);
  for (Edge& edge : edges) {
    if (knowledge.is_required(edge.from, edge.to) || !knowledge.is_allowed(edge.to, edge.from)) {
      edge.at_to = Mark::kHead;
    }
  }
  return {close_under_meek(size, std::move(edges), control), dag.score};
}

// Where cells have few cases, the table score's price is within reach of chance. So no edge costs
// less than the G statistic that half a pair of unrelated columns is expected to reach. That is
// taken from a scaled chi-square with G's mean and variance (Wilson and Hilferty 1931). Filled
// holes repeat the link that they were drawn from, and so multiply G by the pair's `inflations`.
void price_out_noise(TableFamilies& families, const std::vector<double>& inflations,
                     Control& control) {
  const int size = families.size();
  const double z = -normal_quantile(1.0 / size / (size - 1));
  std::vector<Counts> margins;
  GMoments moments_of;
  for (int a = 0; a < size; ++a) {
    Counts& margin = margins.emplace_back(families.margin(a));
    std::sort(margin.begin(), margin.end());
    for (int b = 0; b < a; ++b) {
      control.check();
      if (margins[a].size() < 2 || margins[b].size() < 2) continue;
      const auto [first, second] = std::minmax(margins[a], margins[b]);
      const NullMoments g = moments_of(first, second);
      const double spread = std::sqrt(std::max(g.variance, 0.0)) / (3 * g.mean);
      const double reached = g.mean * std::pow(1 - spread * spread + z * spread, 3);
      families.raise_price(a, b, reached * (inflations.empty() ? 1 : inflations[a * size + b]));
    }
  }
}

/// The levels are those that occur.
CategoryRows category_rows(const Table& table, Control& control) {
  const std::size_t size = table.columns.size();
  CategoryRows rows{std::vector<int>(size), std::vector<std::uint8_t>(table.rows * size), {}};
  for (std::size_t row = 0; row < table.rows; ++row) {
    rows.counts.push_back(table.roles.counts ? std::llround(table.roles.counts[row]) : 1);
  }
  for (std::size_t node = 0; node < size; ++node) {
    control.check();
    const double* values = table.columns[node];
    std::vector<int> codes(CategoryRows::kHole + 2);
    for (std::size_t row = 0; row < table.rows; ++row) {
      if (values[row] < 0 || values[row] > CategoryRows::kHole) throw Failure("damaged");
      if (!std::isnan(values[row])) codes[static_cast<int>(values[row]) + 1] = 1;
    }
    std::partial_sum(codes.begin(), codes.end(), codes.begin());
    rows.levels[node] = codes.back();
    for (std::size_t row = 0; row < table.rows; ++row) {
      rows.row(row)[node] =
          std::isnan(values[row]) ? CategoryRows::kHole : codes[static_cast<int>(values[row])];
    }
  }
  return rows;
}

}  // namespace

LearnedDag learn_linear(const Moments& moments, const std::vector<int>& starts,
                        const LearnOptions& options, Control& control) {
  const LinearFamilies families(moments, starts, options.prices);
  return class_of(best_dag(families, options, options.restarts, control), options.knowledge,
                  control);
}

LearnedDag learn_linear(const Table& table, const Table& given, CorMethod method,
                        const std::vector<int>& starts, const LearnOptions& options,
                        Control& control) {
  const int size = static_cast<int>(table.columns.size());
  Table varying{table.rows, {}, {}};
  varying.roles = table.roles;
  std::vector<int> columns;
  for (int column = 0; column < size; ++column) {
    const Range range = range_of(table.columns[column], table.rows);
    if (!(range.low < range.high)) continue;
    columns.push_back(column);
    varying.columns.push_back(table.columns[column]);
    varying.kinds.push_back(table.kinds[column]);
  }
  if (columns.size() < 2) throw Failure("constant_column");
  SampleMoments moments = estimate_moments(varying, method, control, true, given);
  const auto spread = [&](const Eigen::MatrixXd& part, Eigen::MatrixXd whole) {
    for (int j = 0; j < part.cols(); ++j) {
      for (int i = 0; i < part.rows(); ++i) whole(columns[i], columns[j]) = part(i, j);
    }
    return whole;
  };
  moments.cor = spread(moments.cor, Eigen::MatrixXd::Identity(size, size));
  const int sized = moments.sparse_pair_n.size() == 0 ? 0 : size;
  moments.pair_n =
      spread(moments.sparse_pair_n, Eigen::MatrixXd::Constant(sized, sized, moments.n));
  return learn_linear(moments, starts, options, control);
}

LearnedDag learn_categories(const Table& table, const LearnOptions& options, Control& control) {
  CategoryRows rows = category_rows(table, control);
  HoleFiller filler(rows, control);
  std::vector<double> inflations;
  const auto learn = [&](int restarts) {
    TableFamilies families(rows, options.prices, control);
    price_out_noise(families, inflations, control);
    return best_dag(families, options, restarts, control);
  };
  for (int round = 0; filler.has_holes() && round < kFillingRounds; ++round) {
    filler.refill(learn(options.restarts / kFillingRounds).parents, control);
  }
  // Not before: a link must be in a diagram before its holes can repeat it.
  if (filler.has_holes()) inflations = filler.inflations(control);
  return class_of(learn(options.restarts), options.knowledge, control);
}

}  // namespace condep
