#include "core/gaussian/search/exchange.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/gaussian/search/quadratic_model.h"

namespace condep {
namespace {

// bench/studies/search-order.R set these. Larger pools and longer chains cost more than they find.
constexpr double kWeakShare = 3;    // of its price: an edge with a lower statistic may go
constexpr double kNearShare = 0.4;  // and a gap with a higher one may be filled
constexpr std::size_t kGapsPerEdge = 3;
constexpr int kLongestChain = 8;

constexpr double kNever = std::numeric_limits<double>::infinity();

/// Positions among the open moves, in order, and what they add to the score for each row.
struct Chain {
  std::vector<Eigen::Index> flips;
  double change = 0;
};

/// The weak edges, and then the gaps that could gain most if other edges made room for them.
std::vector<Move> close_calls(const Sample& sample, const Score& score,
                              const SelectOptions& options, const Estimate& estimate) {
  const UndirectedGraph& graph = estimate.graph;
  const double price = score.price(graph.edge_count() + 1);
  std::vector<Move> open;
  for (const Pair& edge : graph.edges()) {
    const double statistic =
        score.rows(edge) * std::pow(estimate.partial_cor(edge.from, edge.to), 2);
    if (statistic < kWeakShare * price && !options.kept.has_edge(edge.from, edge.to)) {
      open.push_back({edge, false});
    }
  }
  std::vector<std::pair<double, Pair>> gaps;
  for (const auto [from, to] : graph.complement().edges()) {
    const double statistic = score.rows({from, to}) *
                             std::pow(sample.cor(to, from) - estimate.cor(to, from), 2) *
                             estimate.precision(from, from) * estimate.precision(to, to);
    if (statistic > kNearShare * price && !options.dropped.has_edge(from, to)) {
      gaps.emplace_back(statistic, Pair{from, to});
    }
  }
  std::stable_sort(gaps.begin(), gaps.end(), [](auto& a, auto& b) { return a.first > b.first; });
  gaps.resize(std::min<std::size_t>(gaps.size(), kGapsPerEdge * graph.edge_count() + graph.size()));
  for (const auto& gap : gaps) open.push_back({gap.second, true});
  return open;
}

/// The best beginning of the chain that starts at `next`; empty if none improves the score.
Chain follow(QuadraticModel& model, Eigen::ArrayXd prices, Eigen::Index next) {
  model.reset();
  Chain chain;
  Chain best;
  while (true) {
    chain.flips.push_back(next);
    chain.change += model.change(next) + prices[next];
    if (chain.change < best.change) best = chain;
    if (chain.flips.size() == kLongestChain || !(chain.change < kNever)) break;
    model.flip(next);
    prices[next] = kNever;
    next = model.best(prices);
  }
  std::sort(best.flips.begin(), best.flips.end());
  return best;
}

}  // namespace

std::vector<std::vector<Move>> propose_exchanges(const Sample& sample, const Score& score,
                                                 const SelectOptions& options,
                                                 const Estimate& estimate, Control& control) {
  const std::vector<Move> open = close_calls(sample, score, options, estimate);
  if (open.size() < 2) return {};
  QuadraticModel model(sample, estimate, open, kLongestChain, control);
  if (!model.exists()) return {};
  Eigen::ArrayXd prices(open.size());
  for (Eigen::Index k = 0; k < prices.size(); ++k) {
    prices[k] = -score.allowance(open[k], estimate.graph.edge_count());
  }

  std::vector<Chain> chains;
  for (Eigen::Index first = 0; first < prices.size(); ++first) {
    control.check();
    const Chain chain = follow(model, prices, first);
    const auto same = [&](const Chain& other) { return other.flips == chain.flips; };
    if (chain.change < 0 && std::none_of(chains.begin(), chains.end(), same))
      chains.push_back(chain);
  }
  std::stable_sort(chains.begin(), chains.end(),
                   [](auto& a, auto& b) { return a.change < b.change; });

  std::vector<std::vector<Move>> proposals;
  for (const Chain& chain : chains) {
    std::vector<Move>& moves = proposals.emplace_back();
    for (const Eigen::Index k : chain.flips) moves.push_back(open[k]);
  }
  return proposals;
}

}  // namespace condep
